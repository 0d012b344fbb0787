//! Metadata: what instructions and functions carry, and the numbered nodes that it refers to.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::constants::{Constant, typed_number};
use crate::debug::loop_range;
use crate::writer::{Commas, Emit, Text, Word, Writer, global, inherent};

/// The numbered node that stands for an attribute. The number is filled in when the pieces are joined.
#[derive(Clone, Copy)]
pub struct Node(pub Attr);

impl Emit for Node {
    fn emit(self, w: &mut Writer<'_>) {
        "!".emit(w);
        w.piece.nodes.push((w.piece.text.len(), self.0));
    }
}

fn string(bytes: &[u8]) -> impl Emit {
    ("!", Text(bytes))
}

pub fn tuple(items: impl IntoIterator<Item: Emit>) -> impl Emit {
    ("!{", Commas(items), "}")
}

fn nodes(attr: Attr) -> impl Emit {
    tuple(attr.as_array().unwrap_or_default().iter().copied().map(Node))
}

fn i32s(attr: Attr) -> impl Iterator<Item = impl Emit> {
    attr.as_dense_array().unwrap_or_default().iter().map(|&number| ("i32 ", number))
}

/// The parameters that a dialect's attribute has, with their names.
pub fn parameters(attr: Attr) -> impl Iterator<Item = (&'static str, Attr)> {
    let slots = attr
        .def()
        .into_iter()
        .flat_map(move |def| def.params.iter().zip(attr.params_of(def).unwrap_or_default()));
    slots.filter_map(|(def, &value)| Some((def.name, value?)))
}

/// How a loop hint is written. Each has the name of its node.
#[derive(Clone, Copy)]
enum Hint {
    /// Written alone, if it is true.
    Marker(&'static str),
    /// One of two markers, for true and for false.
    Either(&'static str, &'static str),
    Flag(&'static str),
    NegatedFlag(&'static str),
    Count(&'static str),
    Followup(&'static str),
}

/// The hint for a parameter of a loop annotation, or of the one of its parts called `part`.
fn hint(part: &str, name: &str) -> Option<Hint> {
    use Hint::*;
    Some(match (part, name) {
        ("", "disableNonforced") => Marker("loop.disable_nonforced"),
        ("", "mustProgress") => Marker("loop.mustprogress"),
        ("", "isVectorized") => Count("loop.isvectorized"),
        ("vectorize", "disable") => NegatedFlag("loop.vectorize.enable"),
        ("vectorize", "predicateEnable") => Flag("loop.vectorize.predicate.enable"),
        ("vectorize", "scalableEnable") => Flag("loop.vectorize.scalable.enable"),
        ("vectorize", "width") => Count("loop.vectorize.width"),
        ("vectorize", "followupVectorized") => Followup("loop.vectorize.followup_vectorized"),
        ("vectorize", "followupEpilogue") => Followup("loop.vectorize.followup_epilogue"),
        ("vectorize", "followupAll") => Followup("loop.vectorize.followup_all"),
        ("interleave", "count") => Count("loop.interleave.count"),
        ("unroll", "disable") => Either("loop.unroll.disable", "loop.unroll.enable"),
        ("unroll", "count") => Count("loop.unroll.count"),
        ("unroll", "runtimeDisable") => Flag("loop.unroll.runtime.disable"),
        ("unroll", "full") => Marker("loop.unroll.full"),
        ("unroll", "followupUnrolled") => Followup("loop.unroll.followup_unrolled"),
        ("unroll", "followupRemainder") => Followup("loop.unroll.followup_remainder"),
        ("unroll", "followupAll") => Followup("loop.unroll.followup_all"),
        ("unrollAndJam", "disable") => Either("loop.unroll_and_jam.disable", "loop.unroll_and_jam.enable"),
        ("unrollAndJam", "count") => Count("loop.unroll_and_jam.count"),
        ("unrollAndJam", "followupOuter") => Followup("loop.unroll_and_jam.followup_outer"),
        ("unrollAndJam", "followupInner") => Followup("loop.unroll_and_jam.followup_inner"),
        ("unrollAndJam", "followupRemainderOuter") => {
            Followup("loop.unroll_and_jam.followup_remainder_outer")
        }
        ("unrollAndJam", "followupRemainderInner") => {
            Followup("loop.unroll_and_jam.followup_remainder_inner")
        }
        ("unrollAndJam", "followupAll") => Followup("loop.unroll_and_jam.followup_all"),
        ("licm", "disable") => Marker("licm.disable"),
        ("licm", "versioningDisable") => Marker("loop.licm_versioning.disable"),
        ("distribute", "disable") => NegatedFlag("loop.distribute.enable"),
        ("distribute", "followupCoincident") => Followup("loop.distribute.followup_coincident"),
        ("distribute", "followupSequential") => Followup("loop.distribute.followup_sequential"),
        ("distribute", "followupFallback") => Followup("loop.distribute.followup_fallback"),
        ("distribute", "followupAll") => Followup("loop.distribute.followup_all"),
        ("pipeline", "disable") => Flag("loop.pipeline.disable"),
        ("pipeline", "initiationinterval") => Count("loop.pipeline.initiationinterval"),
        ("peeled", "count") => Count("loop.peeled.count"),
        ("unswitch", "partialDisable") => Marker("loop.unswitch.partial.disable"),
        _ => return None,
    })
}

impl Writer<'_> {
    /// Writes the metadata of an instruction, each after a comma.
    pub fn attachments(&mut self, op: Op) -> Result {
        let ir = self.ir;
        self.position_attachment(op);
        for (name, attr) in inherent(ir, op).filter(|&(_, attr)| attr != Attr::EMPTY_ARRAY) {
            match (name, attr.as_array()) {
                ("nontemporal", _) => emit!(self, ", !nontemporal !{i32 1}"),
                ("invariant", _) => emit!(self, ", !invariant.load !{}"),
                ("invariantGroup", _) => emit!(self, ", !invariant.group !{}"),
                ("alias_scopes", _) => emit!(self, ", !alias.scope ", nodes(attr)),
                ("noalias_scopes", _) => emit!(self, ", !noalias ", nodes(attr)),
                ("access_groups", Some(&[group])) => emit!(self, ", !llvm.access.group ", Node(group)),
                ("access_groups", _) => emit!(self, ", !llvm.access.group ", nodes(attr)),
                // LLVM takes one tag. An access with several gets none, so it may alias anything.
                ("tbaa", Some(&[tag])) => emit!(self, ", !tbaa ", Node(tag)),
                ("loop_annotation", _) => self.loop_attachment(attr),
                ("branch_weights", _) if i32s(attr).next().is_some() => {
                    emit!(self, ", !prof !{!\"branch_weights\", ", Commas(i32s(attr)), "}");
                }
                ("dereferenceable", _) => {
                    let promise = DereferenceableAttr::read(attr);
                    let suffix = promise.may_be_null().then_some("_or_null");
                    emit!(self, ", !dereferenceable", suffix, " !{i64 ", promise.bytes(), "}");
                }
                _ => {}
            }
        }
        if let Some(&(_, attr)) = op.discardable_attrs(ir).iter().find(|(name, _)| *name == "llvm.mmra") {
            let tags = attr.as_array().unwrap_or(std::slice::from_ref(&attr));
            ensure!(
                tags.iter().all(|&tag| MMRATagAttr::cast(tag).is_some()),
                "'llvm.mmra' holds only tags, not {attr}"
            );
            match *tags {
                [] => {}
                [tag] => emit!(self, ", !mmra ", Node(tag)),
                _ => emit!(self, ", !mmra ", nodes(attr)),
            }
        }
        Ok(())
    }

    pub fn loop_attachment(&mut self, annotation: Attr) {
        emit!(self, ", !llvm.loop ", Node(annotation));
    }

    /// Writes what OpenCL says of a kernel, each after a space.
    pub fn kernel_metadata(&mut self, function: LLVMFuncOp) {
        for (name, attr) in inherent(self.ir, function.into()) {
            match name {
                "work_group_size_hint" | "reqd_work_group_size" => {
                    emit!(self, " !", name, " ", tuple(i32s(attr)))
                }
                "intel_reqd_sub_group_size" => emit!(self, " !", name, " !{", typed_number(attr), "}"),
                "vec_type_hint" => {
                    let hint = VecTypeHintAttr::read(attr);
                    emit!(
                        self,
                        " !",
                        name,
                        " !{",
                        hint.hint(),
                        " undef, i32 ",
                        u32::from(hint.is_signed()),
                        "}"
                    );
                }
                _ => {}
            }
        }
    }

    /// Writes the definition of the node for `attr`. A node that names itself is equal to no other.
    pub fn node(&mut self, attr: Attr) {
        let text = |name: Name| string(name.bytes());
        let identity = |id: Attr| {
            let (open, name) = id.as_bytes().map_or(("distinct !{", None), |name| ("!{", Some(string(name))));
            (open, name, id.as_bytes().is_none().then_some(Node(attr)))
        };
        let description = |name: Option<Name>| name.map(|name| (", ", text(name)));
        if let Some(domain) = AliasScopeDomainAttr::cast(attr) {
            emit!(self, identity(domain.id()), description(domain.description()), "}");
        } else if let Some(scope) = AliasScopeAttr::cast(attr) {
            emit!(
                self,
                identity(scope.id()),
                ", ",
                Node(*scope.domain()),
                description(scope.description()),
                "}"
            );
        } else if let Some(root) = TBAARootAttr::cast(attr) {
            emit!(self, identity(root.id().map_or(attr, Name::attr)), "}");
        } else if let Some(ty) = TBAATypeDescriptorAttr::cast(attr) {
            emit!(self, "!{", text(ty.id()));
            ty.members()
                .for_each(|member| emit!(self, ", ", Node(member.type_desc()), ", i64 ", member.offset()));
            emit!(self, "}");
        } else if let Some(tag) = TBAATagAttr::cast(attr) {
            emit!(self, "!{", Node(*tag.base_type()), ", ", Node(*tag.access_type()), ", i64 ", tag.offset());
            emit!(self, tag.constant().then_some(", i64 1"), "}");
        } else if let Some(tag) = MMRATagAttr::cast(attr) {
            emit!(self, tuple([tag.prefix(), tag.suffix()].map(text)));
        } else if let Some(annotation) = LoopAnnotationAttr::cast(attr) {
            emit!(self, "distinct !{", Node(attr));
            loop_range(attr).for_each(|position| emit!(self, ", ", position));
            self.loop_hints("", attr);
            if annotation.parallel_accesses().len() > 0 {
                let groups = Commas(annotation.parallel_accesses().map(|group| Node(*group)));
                emit!(self, ", !{!\"llvm.loop.parallel_accesses\", ", groups, "}");
            }
            emit!(self, "}");
        } else if let Some(flag) = ModuleFlagAttr::cast(attr) {
            self.module_flag(flag);
        } else if let Some(strings) = attr.as_array() {
            emit!(self, tuple(strings.iter().filter_map(|item| item.as_name()).map(text)));
        } else if self.debug_node(attr).is_none() {
            // An access group, which is nothing but its identity.
            emit!(self, "distinct !{}");
        }
    }

    fn loop_hints(&mut self, part: &str, hints: Attr) {
        for (name, value) in parameters(hints) {
            let is_set = value.as_apint().is_some_and(|value| !value.is_zero());
            let open = |name| (", !{!\"llvm.", name, "\"");
            match hint(part, name) {
                Some(Hint::Marker(name)) => emit!(self, is_set.then_some((open(name), "}"))),
                Some(Hint::Either(set, clear)) => emit!(self, open(if is_set { set } else { clear }), "}"),
                Some(Hint::Flag(name)) => {
                    emit!(self, open(name), ", ", typed_number(Attr::bool(is_set)), "}")
                }
                Some(Hint::NegatedFlag(name)) => {
                    emit!(self, open(name), ", ", typed_number(Attr::bool(!is_set)), "}")
                }
                Some(Hint::Count(name)) => {
                    emit!(self, open(name), ", i32 ", Constant(Type::I32, value), "}");
                }
                Some(Hint::Followup(name)) => emit!(self, open(name), ", ", Node(value), "}"),
                None => self.loop_hints(name, value),
            }
        }
    }

    fn module_flag(&mut self, flag: ModuleFlagAttr) {
        let value = flag.value();
        emit!(self, "!{i32 ", flag.behavior().value(), ", ", string(flag.key().bytes()), ", ");
        if let Some(text) = value.as_bytes() {
            emit!(self, string(text));
        } else if let Some(summary) = ModuleFlagProfileSummaryAttr::cast(value) {
            self.profile_summary(summary);
        } else if let Some(entries) = ArrayOf::<ModuleFlagCGProfileEntryAttr>::try_read(value) {
            // A profile may name functions that have been removed since.
            let ir = self.ir;
            let function = |name: Option<Name>| {
                let name = name.filter(|&name| ir.root().symbol_named(ir, name).is_some());
                (name.map(|name| ("ptr ", global(name))), name.is_none().then_some("null"))
            };
            let entries = entries.map(|entry| {
                ("!{", Commas([entry.from(), entry.to()].map(function)), (", i64 ", entry.count(), "}"))
            });
            emit!(self, tuple(entries));
        } else {
            emit!(self, "i32 ", Constant(Type::I32, value));
        }
        emit!(self, "}");
    }

    fn profile_summary(&mut self, summary: ModuleFlagProfileSummaryAttr) {
        emit!(self, "!{!{!\"ProfileFormat\", !\"", Word(summary.format()), "\"}");
        let counts = [
            ("TotalCount", Some(summary.total_count())),
            ("MaxCount", Some(summary.max_count())),
            ("MaxInternalCount", Some(summary.max_internal_count())),
            ("MaxFunctionCount", Some(summary.max_function_count())),
            ("NumCounts", Some(summary.num_counts())),
            ("NumFunctions", Some(summary.num_functions())),
            ("IsPartialProfile", summary.is_partial_profile()),
        ];
        for (name, count) in counts {
            emit!(self, count.map(|count| ((", !{!\"", name, "\", i64 "), count, "}")));
        }
        let ratio = parameters(*summary).find(|(name, _)| *name == "partial_profile_ratio");
        let ratio = ratio.and_then(|(_, ratio)| ratio.as_float()).map(|ratio| Attr::f64(ratio.to_f64()));
        emit!(self, ratio.map(|ratio| (", !{!\"PartialProfileRatio\", ", typed_number(ratio), "}")));
        let details = summary.detailed_summary().map(|detail| {
            tuple(
                [detail.cut_off().into(), detail.min_count(), detail.num_counts().into()]
                    .map(|count: u64| ("i64 ", count)),
            )
        });
        emit!(self, ", !{!\"DetailedSummary\", ", tuple(details), "}}");
    }
}
