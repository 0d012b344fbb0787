//! What the optimisers know of the machine and the back end that will run their output.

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
