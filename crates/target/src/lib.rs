//! What the optimisers know of the machine and the back end that will run their output.

use terrace_rewrite::PassOption;

/// The name of the unit attribute that asks for an `scf.parallel` to run on the runtime's threads.
///
/// The loop has one dimension and no reductions. Each iteration is a task that any thread may take, so whoever
/// makes the loop chooses the size of a task, and a result cannot depend on the number of threads.
pub const THREADED: &str = "terrace.threaded";

/// The facts that a cost model needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The width of a vector register that the back end can use.
    pub vector_bits: u32,
    /// How many such registers there are.
    pub vector_registers: u32,
    /// Whether generated code may call Terrace's runtime, for threads and for its kernels.
    pub has_runtime: bool,
}

impl Default for Target {
    /// A target that every 64-bit machine satisfies.
    fn default() -> Self {
        Self { vector_bits: 128, vector_registers: 16, has_runtime: false }
    }
}

impl Target {
    /// The options through which a pass lets its user describe the target.
    pub fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("vector-bits", "The width of a vector register", &mut self.vector_bits),
            PassOption::new(
                "vector-registers",
                "How many vector registers there are",
                &mut self.vector_registers,
            ),
            PassOption::new(
                "runtime",
                "Call Terrace's runtime for threads and kernels",
                &mut self.has_runtime,
            ),
        ]
    }
}

/// Writes the values of [`Target::options`] as a pipeline gives them to a pass, between braces.
impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { vector_bits, vector_registers, has_runtime } = self;
        write!(f, "vector-bits={vector_bits} vector-registers={vector_registers} runtime={has_runtime}")
    }
}
