//! Constants, and facts about functions, targets and modules.

use terrace_api::prelude::*;

use super::{ModFlagBehavior, ModRefInfo, ProfileSummaryFormatKind};

attributes! { dialect "llvm";
    /// An arbitrary value.
    UndefAttr = "undef" {}
    /// The result of an erroneous computation.
    PoisonAttr = "poison" {}
    /// The value whose bits are all zero.
    ZeroAttr = "zero" {}
    /// A function that acts like `sym`, and is defined in the same shared object as its user.
    DSOLocalEquivalentAttr = "dso_local_equivalent" { parameters(sym: FlatSymbolRefAttr) format(sym) }
    /// Identifies a block within its function.
    BlockTagAttr = "blocktag" { parameters(id: UI32Attr) format("<" struct(params) ">") }
    /// The address of a tagged block.
    BlockAddressAttr = "blockaddress" {
        parameters(function: FlatSymbolRefAttr, tag: BlockTagAttr) format("<" struct(params) ">")
    }
    /// The integers from `lower` up to, but without, `upper`. The range may wrap around.
    ConstantRangeAttr = "constant_range" {
        parameters(lower: IntegerAttr, upper: IntegerAttr) syntax(parse_range, print_range)
    }
    /// One of LLVM's address spaces, as a memory space.
    AddressSpaceAttr = "address_space" { parameters(addressSpace: UI32Attr) }
    /// How many bytes can be read at an address without a fault.
    DereferenceableAttr = "dereferenceable" {
        parameters(bytes: UI64Attr, mayBeNull: BoolAttr = false) format("<" struct(params) ">")
    }
    /// How a function accesses each kind of memory.
    MemoryEffectsAttr = "memory_effects" {
        parameters(
            other: ModRefInfo, argMem: ModRefInfo, inaccessibleMem: ModRefInfo, errnoMem: ModRefInfo,
            targetMem0: ModRefInfo, targetMem1: ModRefInfo
        )
        format("<" struct(params) ">")
    }
    /// The bounds of the factor in the length of scalable vectors.
    VScaleRangeAttr = "vscale_range" {
        parameters(minRange: IntegerAttr, maxRange: IntegerAttr) format("<" struct(params) ">")
    }
    /// The type that an OpenCL kernel mostly computes on.
    VecTypeHintAttr = "vec_type_hint" {
        parameters(hint: TypeAttr, is_signed: BoolAttr = false) format("<" struct(params) ">")
    }
    /// The size of the workgroup memory that an argument points to.
    WorkgroupAttributionAttr = "mlir.workgroup_attribution" {
        parameters(num_elements: IntegerAttr, element_type: TypeAttr)
    }
    /// Features of a processor that are on (`+avx`) or off (`-avx`).
    TargetFeaturesAttr = "target_features" {
        parameters(features: List<StrAttr>) format("<" "[" "" features "]" ">") verify(verify_features)
    }
    /// The machine to generate code for.
    TargetAttr = "target" {
        parameters(triple: StrAttr, chip: StrAttr, features: optional TargetFeaturesAttr) format("<" struct(params) ">")
    }
    /// The libraries that a module needs.
    DependentLibrariesAttr = "dependent_libraries" { parameters(libs: List<StrAttr>) }
    /// A setting of a whole module.
    ModuleFlagAttr = "mlir.module_flag" {
        parameters(behavior: ModFlagBehavior, key: StrAttr, value: AnyAttr) verify(verify_module_flag)
    }
    /// How often one function called another.
    ModuleFlagCGProfileEntryAttr = "cgprofile_entry" {
        parameters(from: optional FlatSymbolRefAttr, to: optional FlatSymbolRefAttr, count: UI64Attr)
        format("<" struct(params) ">")
    }
    /// One percentile of a profile's counters.
    ModuleFlagProfileSummaryDetailedAttr = "profile_summary_detailed" {
        parameters(cut_off: UI32Attr, min_count: UI64Attr, num_counts: UI32Attr) format("<" struct(params) ">")
    }
    /// Statistics of a profile's counters.
    ModuleFlagProfileSummaryAttr = "profile_summary" {
        parameters(
            format: ProfileSummaryFormatKind, total_count: UI64Attr, max_count: UI64Attr, max_internal_count: UI64Attr,
            max_function_count: UI64Attr, num_counts: UI64Attr, num_functions: UI64Attr,
            is_partial_profile: optional UI64Attr, partial_profile_ratio: optional FloatAttr,
            detailed_summary: List<ModuleFlagProfileSummaryDetailedAttr>
        )
        format("<" struct(params) ">")
    }
}

fn parse_range(p: &mut Parser<'_>) -> Result<ConstantRangeAttr> {
    p.expect("<")?;
    let ty = p.ty()?;
    ensure!(ty.is_signless_integer(), "a range holds signless integers, not {ty}");
    let mut bound = || p.expect(",").and_then(|()| p.attr_of_type(ty));
    let range = ConstantRangeAttr::new(bound()?, bound()?);
    p.expect(">")?;
    Ok(range)
}

fn print_range(range: ConstantRangeAttr, p: &mut AttrPrinter<'_>) {
    p.text("<").join("", range.lower().ty(), AttrPrinter::ty);
    for bound in [range.lower(), range.upper()].into_iter().filter_map(Attr::as_apint) {
        bound.write_decimal(&mut p.text(", ").out, true);
    }
    p.text(">");
}

fn verify_features(attr: TargetFeaturesAttr) -> Result {
    for feature in attr.features() {
        let text = feature.bytes();
        ensure!(matches!(text, [b'+' | b'-', ..]), "the feature '{feature}' must start with '+' or '-'");
        ensure!(!text.contains(&b','), "'{feature}' must be one feature, without commas");
    }
    Ok(())
}

fn verify_module_flag(flag: ModuleFlagAttr) -> Result {
    let (key, value) = (flag.key(), flag.value());
    let (is_valid, wanted) = match key.bytes() {
        b"CG Profile" => (
            ArrayOf::<ModuleFlagCGProfileEntryAttr>::try_read(value).is_some(),
            "an array of #llvm.cgprofile_entry",
        ),
        b"ProfileSummary" => {
            (ModuleFlagProfileSummaryAttr::cast(value).is_some(), "an #llvm.profile_summary")
        }
        _ => (value.is_integer() || value.as_bytes().is_some(), "an integer or a string"),
    };
    ensure!(is_valid, "the module flag '{key}' must be {wanted}, but is {value}");
    Ok(())
}
