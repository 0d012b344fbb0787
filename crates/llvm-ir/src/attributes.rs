//! LLVM's attributes of parameters, functions and calls.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::instructions::align;
use crate::writer::{Emit, Text, With, Word, Writer, inherent};

/// The attributes of a parameter or a result, each after a space.
pub struct Parameter(pub &'static [(Name, Attr)]);

/// The attributes at `index` in the list of dictionaries called `list`.
pub fn parameter_attrs(ir: &Ir, op: Op, list: &str, index: usize) -> &'static [(Name, Attr)] {
    op.attr(ir, list).and_then(|list| list.as_array()?.get(index)?.as_dictionary()).unwrap_or_default()
}

impl Emit for Parameter {
    fn emit(self, w: &mut Writer<'_>) {
        for &(name, attr) in self.0 {
            if let Some(key) = name.as_str().strip_prefix("llvm.") {
                let outcome = parameter(w, key, attr)
                    .ok_or_else(|| error!("LLVM has no '{name}' of {attr} for a parameter"));
                w.defer(outcome);
            }
        }
    }
}

fn parameter(w: &mut Writer<'_>, key: &str, attr: Attr) -> Option<()> {
    match key {
        "allocalign" | "allocptr" | "dead_on_return" | "dead_on_unwind" | "immarg" | "inreg" | "nest"
        | "noalias" | "nofree" | "nonnull" | "noundef" | "readnone" | "readonly" | "returned" | "signext"
        | "writable" | "writeonly" | "zeroext" => emit!(w, " ", key),
        "nocapture" => emit!(w, " captures(none)"),
        "align" => emit!(w, " ", align(attr.as_i64()?)),
        "alignstack" | "dereferenceable" | "dereferenceable_or_null" => {
            emit!(
                w,
                Some(attr.as_i64()?).filter(|&bytes| bytes != 0).map(|bytes| ((" ", key, "("), bytes, ")"))
            );
        }
        "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => {
            emit!(w, " ", key, "(", attr.as_type()?, ")");
        }
        "range" => {
            let range = ConstantRangeAttr::cast(attr)?;
            let (lower, upper) = (range.lower().as_apint()?, range.upper().as_apint()?);
            // Equal bounds that are not zero allow every value.
            if lower != upper || lower.is_zero() {
                emit!(w, " range(", range.lower().ty()?, " ");
                lower.write_decimal(&mut w.piece.text, true);
                emit!(w, ", ");
                upper.write_decimal(&mut w.piece.text, true);
                emit!(w, ")");
            }
        }
        // What remains is for passes, such as the size of a workgroup's buffer.
        _ => {}
    }
    Some(())
}

/// After a space, unless it is C's. Most are given by number, since LLVM spells them differently.
pub fn calling_convention(convention: CConv) -> impl Emit {
    With(move |w| {
        match convention {
            CConv::C => {}
            CConv::Fast | CConv::Cold => emit!(w, " ", Word(convention)),
            _ => emit!(w, " cc ", convention.value()),
        }
        Ok(())
    })
}

/// Attributes of the dialect that are a keyword in LLVM.
const KEYWORDS: [(&str, &str); 7] = [
    ("always_inline", "alwaysinline"),
    ("convergent", "convergent"),
    ("inline_hint", "inlinehint"),
    ("no_inline", "noinline"),
    ("no_unwind", "nounwind"),
    ("optimize_none", "optnone"),
    ("will_return", "willreturn"),
];

/// Attributes of the dialect that are a string in LLVM, with their value if they have one.
const STRINGS: [(&str, &str); 22] = [
    ("arm_in_za", "aarch64_in_za"),
    ("arm_inout_za", "aarch64_inout_za"),
    ("arm_locally_streaming", "aarch64_pstate_sm_body"),
    ("arm_new_za", "aarch64_new_za"),
    ("arm_out_za", "aarch64_out_za"),
    ("arm_preserves_za", "aarch64_preserves_za"),
    ("arm_streaming", "aarch64_pstate_sm_enabled"),
    ("arm_streaming_compatible", "aarch64_pstate_sm_compatible"),
    ("denormal_fp_math", "denormal-fp-math"),
    ("denormal_fp_math_f32", "denormal-fp-math-f32"),
    ("fp_contract", "fp-contract"),
    ("frame_pointer", "frame-pointer"),
    ("instrument_function_entry", "instrument-function-entry"),
    ("instrument_function_exit", "instrument-function-exit"),
    ("no_infs_fp_math", "no-infs-fp-math"),
    ("no_nans_fp_math", "no-nans-fp-math"),
    ("no_signed_zeros_fp_math", "no-signed-zeros-fp-math"),
    ("prefer_vector_width", "prefer-vector-width"),
    ("reciprocal_estimates", "reciprocal-estimates"),
    ("target_cpu", "target-cpu"),
    ("target_features", "target-features"),
    ("tune_cpu", "tune-cpu"),
];

/// The function attributes that LLVM spells as a bare keyword.
const LLVM_KEYWORDS: &str = "alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize \
    mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree \
    noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize \
    presplitcoroutine returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress \
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking \
    sanitize_thread sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq \
    sspstrong strictfp uwtable willreturn";

/// The function attributes of a function, a call or a global, each after a space.
pub fn function_attributes(op: Op) -> impl Emit {
    With(move |w| {
        let find =
            |table: &[(&str, &'static str)], name| table.iter().find(|row| row.0 == name).map(|row| row.1);
        for (name, attr) in inherent(w.ir, op) {
            if let Some(keyword) = find(&KEYWORDS, name) {
                emit!(w, " ", keyword);
            } else if let Some(key) = find(&STRINGS, name) {
                string_attribute(w, key.as_bytes(), string_value(attr).as_deref());
            } else if let Some(effects) = MemoryEffectsAttr::cast(attr) {
                let others = [
                    effects.arg_mem(),
                    effects.inaccessible_mem(),
                    effects.errno_mem(),
                    effects.target_mem0(),
                    effects.target_mem1(),
                ];
                memory(w, effects.other(), others);
            } else if let Some(range) = VScaleRangeAttr::cast(attr) {
                let bound = |bound: Attr| bound.as_i64().unwrap_or_default();
                emit!(w, " vscale_range(", bound(range.min_range()), ", ", bound(range.max_range()), ")");
            } else if let Some(kind) = UWTableKind::try_read(attr).filter(|&kind| kind != UWTableKind::None) {
                emit!(w, " uwtable(", Word(kind), ")");
            } else if matches!(name, "passthrough" | "target_specific_attrs") {
                attr.as_array().unwrap_or_default().iter().try_for_each(|&entry| passthrough(w, entry))?;
            }
        }
        Ok(())
    })
}

fn string_value(attr: Attr) -> Option<Vec<u8>> {
    if let Some(features) = TargetFeaturesAttr::cast(attr) {
        return Some(features.features().map(Name::bytes).collect::<Vec<_>>().join(&b','));
    }
    let word = FramePointerKind::try_read(attr).map(|kind| kind.to_string().trim_matches('"').to_owned());
    let word = word.or_else(|| attr.as_bool().map(|flag| flag.to_string()));
    word.map(String::into_bytes).or_else(|| attr.as_bytes().map(Vec::from))
}

fn string_attribute(w: &mut Writer<'_>, key: &[u8], value: Option<&[u8]>) {
    emit!(w, " ", Text(key), value.map(|value| ("=", Text(value))));
}

fn memory(w: &mut Writer<'_>, default: ModRefInfo, others: [ModRefInfo; 5]) {
    emit!(w, " memory(", Word(default));
    let kinds = ["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];
    for (kind, access) in kinds.into_iter().zip(others).filter(|&(_, access)| access != default) {
        emit!(w, ", ", kind, ": ", Word(access));
    }
    emit!(w, ")");
}

/// Writes an attribute that the IR gives by LLVM's name: a string, or an array of a name and a value.
fn passthrough(w: &mut Writer<'_>, entry: Attr) -> Result {
    let (key, value) = match entry.as_array() {
        Some([key, value]) => key.as_bytes().zip(value.as_bytes().map(Some)),
        _ => entry.as_bytes().zip(Some(None)),
    }
    .ok_or_else(|| error!("an attribute for LLVM is a string or an array of two, but this is {entry}"))?;
    let (name, value) = (String::from_utf8_lossy(key), value.filter(|value| !value.is_empty()));
    let is_keyword = LLVM_KEYWORDS.split(' ').any(|keyword| keyword == name);
    let number = value.and_then(|value| str::from_utf8(value).ok()?.parse::<u64>().ok());
    // LLVM packs the parts of these attributes into one number, which is how the IR gives them.
    match (&*name, number) {
        _ if is_keyword && value.is_none() => emit!(w, " ", key),
        ("alignstack", Some(bytes)) => emit!(w, " alignstack(", bytes, ")"),
        ("uwtable", Some(kind @ (1 | 2))) => emit!(w, if kind == 1 { " uwtable(sync)" } else { " uwtable" }),
        ("vscale_range", Some(bounds)) => emit!(w, " vscale_range(", bounds >> 32, ", ", bounds as u32, ")"),
        ("allocsize", Some(positions)) => {
            let count = Some(positions as u32).filter(|&count| count != u32::MAX);
            emit!(w, " allocsize(", positions >> 32, count.map(|count| (", ", count)), ")");
        }
        ("allockind", Some(bits)) => {
            let kinds =
                ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"].into_iter().enumerate();
            let kinds: Vec<_> = kinds.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, kind)| kind).collect();
            emit!(w, " allockind(\"", &*kinds.join(","), "\")");
        }
        ("memory", Some(bits)) => {
            let access =
                |kind: u64| ModRefInfo::from_value(bits >> (2 * kind) & 3).unwrap_or(ModRefInfo::Readwrite);
            memory(w, access(3), [0, 1, 2, 4, 5].map(access));
        }
        ("alignstack" | "vscale_range" | "allocsize" | "allockind" | "memory", None) => {
            bail!("LLVM's attribute '{name}' needs a number");
        }
        _ if is_keyword => bail!("LLVM's attribute '{name}' cannot have this value"),
        _ => string_attribute(w, key, value),
    }
    Ok(())
}
