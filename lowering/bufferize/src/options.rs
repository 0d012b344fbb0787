//! `--one-shot-bufferize` and its options.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, choices};

use crate::{models, module};

/// The layout of a buffer that comes from elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Layout {
    /// That of the returned buffer for a function's result, and otherwise any.
    Inferred,
    /// Contiguous and row-major.
    Identity,
    /// Any strides and offset.
    Dynamic,
}

choices!(Layout {
    Inferred = "infer-layout-map",
    Identity = "identity-layout-map",
    Dynamic = "fully-dynamic-layout-map",
});

impl Layout {
    /// The memref with this layout that has the shape and the elements of `shaped`.
    pub fn buffer_type(self, shaped: Type, space: Option<Attr>) -> Type {
        let element = shaped.element_or_self();
        let Some(shape) = shaped.shape() else { return Type::unranked_memref(element, space) };
        let layout = (self != Self::Identity).then(|| Attr::strided(DYNAMIC, &vec![DYNAMIC; shape.len()]));
        Type::memref_with(shape, element, layout, space)
    }
}

/// Which of two conflicting ops gets to work in place.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Heuristic {
    /// The later one.
    BottomUp,
    /// The earlier one.
    TopDown,
    /// A terminator, or else the later one.
    TerminatorsFirst,
}

choices!(Heuristic { BottomUp = "bottom-up", TopDown = "top-down", TerminatorsFirst = "bottom-up-from-terminators" });

/// Replaces tensors by buffers.
pub struct OneShotBufferize {
    /// Has no effect, since a loop may always yield a new buffer.
    pub allow_return_allocs_from_loops: bool,
    /// Whether ops that are not [bufferizable](crate::Bufferizable) keep their tensors, and are no error.
    pub allow_unknown_ops: bool,
    /// The order of the decisions.
    pub analysis_heuristic: Heuristic,
    /// The alignment of new buffers in bytes, or 0 for none.
    pub buffer_alignment: u64,
    /// Whether signatures, calls and returns get buffers too.
    pub bufferize_function_boundaries: bool,
    /// Whether parallel iterations are kept from writing to one buffer.
    pub check_parallel_regions: bool,
    /// Whether every write goes to a new buffer.
    pub copy_before_write: bool,
    /// The dialects to bufferize. All are, if this is empty.
    pub dialect_filter: Vec<String>,
    /// The layout of the buffers in signatures.
    pub function_boundary_type_conversion: Layout,
    /// The functions in which every write goes to a new buffer.
    pub no_analysis_func_filter: Vec<String>,
    /// The layout of the buffer of a tensor that an unknown op gives.
    pub unknown_type_conversion: Layout,
    /// Whether a tensor's encoding is the memory space of its buffer.
    pub use_encoding_for_memory_space: bool,
}

impl Default for OneShotBufferize {
    fn default() -> Self {
        Self {
            allow_return_allocs_from_loops: false,
            allow_unknown_ops: false,
            analysis_heuristic: Heuristic::BottomUp,
            buffer_alignment: 64,
            bufferize_function_boundaries: false,
            check_parallel_regions: true,
            copy_before_write: false,
            dialect_filter: Vec::new(),
            function_boundary_type_conversion: Layout::Inferred,
            no_analysis_func_filter: Vec::new(),
            unknown_type_conversion: Layout::Dynamic,
            use_encoding_for_memory_space: false,
        }
    }
}

impl OneShotBufferize {
    /// The memory space of a tensor's buffer, where no op chooses one.
    pub fn memory_space(&self, tensor: Type) -> Option<Attr> {
        tensor.encoding().filter(|_| self.use_encoding_for_memory_space)
    }

    /// Whether the options leave such an op as it is.
    pub(crate) fn excludes(&self, def: &OpDef) -> bool {
        let is_chosen =
            self.dialect_filter.is_empty() || self.dialect_filter.iter().any(|name| name == def.dialect);
        !is_chosen || !self.bufferize_function_boundaries && def.dialect == terrace_func::DIALECT.name
    }
}

impl Pass for OneShotBufferize {
    const NAME: &str = "one-shot-bufferize";
    const DOC: &str = "Replaces tensors by buffers, in place wherever that is safe";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        macro_rules! options {
            ($($name:literal $field:ident $doc:literal)*) => { vec![$(PassOption::new($name, $doc, &mut self.$field)),*] };
        }
        options! {
            "allow-return-allocs-from-loops" allow_return_allocs_from_loops "No effect: a loop may always yield a new buffer"
            "allow-unknown-ops" allow_unknown_ops "Let ops that cannot be bufferized keep their tensors"
            "analysis-heuristic" analysis_heuristic "The order in which ops get to work in place"
            "buffer-alignment" buffer_alignment "The alignment of new buffers in bytes, or 0 for none"
            "bufferize-function-boundaries" bufferize_function_boundaries "Change signatures, calls and returns too"
            "check-parallel-regions" check_parallel_regions "Keep parallel iterations from writing to one buffer"
            "copy-before-write" copy_before_write "Send every write to a new buffer"
            "dialect-filter" dialect_filter "The only dialects to bufferize"
            "function-boundary-type-conversion" function_boundary_type_conversion "The layout of buffers in signatures"
            "no-analysis-func-filter" no_analysis_func_filter "The functions in which every write goes to a new buffer"
            "unknown-type-conversion" unknown_type_conversion "The layout of buffers that come from unknown ops"
            "use-encoding-for-memory-space" use_encoding_for_memory_space "Take a tensor's encoding as its memory space"
        }
    }

    fn prepare(&mut self, _: &PassRegistry) -> Result {
        let alignment = self.buffer_alignment;
        ensure!(
            alignment == 0 || alignment.is_power_of_two() && i64::try_from(alignment).is_ok(),
            "buffer-alignment must be 0 or a power of two, not {alignment}"
        );
        Ok(())
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        models::attach();
        module::bufferize(ir, op, self)
    }
}
