//! A compiled function, and calls of it.

use std::any::Any;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use terrace_api::prelude::*;
use terrace_func::FuncOp;
use terrace_rewrite::PassRegistry;
use terrace_runtime::SharedLibraries;
use terrace_support::threads;

use crate::array::for_each_offset;
use crate::element::word;
use crate::native;
use crate::sparse::Argument;
use crate::{Array, Backend, Element, LowerToLlvm, Settings, Signature, entry, ownership, sparse};

/// The alignment of the copies of arguments, which suits the widest vectors.
const ALIGNMENT: usize = 64;

/// What one call gave.
#[derive(Debug)]
pub struct Outcome {
    /// One array for each result.
    pub results: Vec<Array>,
    /// What each memref argument holds afterwards, in the order of those arguments.
    pub memrefs: Vec<Array>,
    /// The time in the function, without copying arguments and results.
    pub time: Duration,
}

/// An entry function as machine code. Whoever runs any of it answers for what it does to the process.
pub(crate) struct Code {
    /// That of the function that is called.
    signature: Signature,
    /// That of the entry function, if it has sparse tensors and so is called through another.
    declared: Option<Signature>,
    wrapper: usize,
    word_count: usize,
    threads: Option<NonZeroUsize>,
    /// The functions that set up globals, of which the last runs the global constructors.
    starts: Vec<usize>,
    /// The function that runs the global destructors.
    finish: usize,
    /// For each result, the address of `free` if the caller owns its buffer.
    frees: Vec<Option<usize>>,
    /// For each argument, whether the function is known not to write to it.
    is_read_only: Vec<bool>,
    is_checked: bool,
    /// The lock is never taken: it only lets threads share what nobody touches.
    _code: Mutex<Box<dyn Any + Send>>,
    _libraries: SharedLibraries,
}

impl Code {
    /// Lowers valid `ir` in place with `passes`, and compiles it to call the function `entry`.
    pub fn compile(ir: &mut Ir, entry: &str, passes: &PassRegistry, settings: &Settings) -> Result<Self> {
        let declared = Signature::of(ir, entry)?;
        let listing = sparse::add_listing_entry(ir, &declared);
        let (declared, entry) = (listing.is_some().then_some(declared), listing.as_deref().unwrap_or(entry));
        let (signature, module) = (Signature::of(ir, entry)?, ir.root());
        let libraries = SharedLibraries::load(&settings.shared_libraries).map_err(Diagnostic::error)?;
        let is_checked = settings.is_checked;
        let resolve = |name: &str| match name {
            "free" if is_checked => libraries.symbol(terrace_runtime::REMEMBERING_FREE),
            _ => libraries.symbol(name),
        };
        let function = module.symbol_named(ir, Name::new(entry)).and_then(|op| op.cast::<FuncOp>(ir));
        let is_given =
            |position| function.is_some_and(|function| ownership::gives_away(ir, function, position));
        let given: Vec<_> = (0..signature.results.len()).map(is_given).collect();
        let is_read_only =
            function.map_or_else(Vec::new, |function| ownership::protect_tensors(ir, function));
        let lowering = LowerToLlvm::for_runtime(passes, settings.backend.target()).checked(is_checked);
        // The first search opens the system's libraries, which takes as long as several passes.
        let (_, lowered) = threads::join(
            ir.context().uses_threads(),
            || resolve("memcpy"),
            || lowering.at_level(settings.opt_level).lower(ir, module),
        );
        let frees_buffers = lowered?;
        let (name, word_count) = entry::add_wrapper(ir, entry)?;
        let [start, finish] = entry::add_start_and_finish(ir)?;
        module.verify(ir)?;
        let names = [name, start, finish].map(|name| name.to_string());
        let (mut starts, addresses, code): (_, _, Box<dyn Any + Send>) = match settings.backend {
            Backend::Cranelift => {
                let code = terrace_cranelift::compile(ir, module, settings.opt_level, &resolve)?;
                (code.initializers().to_vec(), names.map(|name| code.address(&name)), Box::new(code))
            }
            Backend::Llvm => {
                let code = terrace_llvm_jit::compile(ir, module, settings.opt_level, &resolve)?;
                (Vec::new(), names.map(|name| code.address(&name)), Box::new(code))
            }
        };
        let [Some(wrapper), Some(start), Some(finish)] = addresses else {
            bail!("the back end made no code for '{entry}'")
        };
        starts.push(start);
        let free = resolve("free").filter(|_| frees_buffers);
        Ok(Self {
            signature,
            declared,
            wrapper,
            word_count,
            threads: settings.threads,
            starts,
            finish,
            frees: given.into_iter().map(|is_given| free.filter(|_| is_given)).collect(),
            is_read_only,
            is_checked,
            _code: Mutex::new(code),
            _libraries: libraries,
        })
    }

    pub fn signature(&self) -> &Signature {
        self.declared.as_ref().unwrap_or(&self.signature)
    }

    /// Makes any later crash of the process an error at the function.
    pub fn report_crashes(&self) {
        let error = self.signature().error(format_args!("crashed: ")).to_string();
        let advice = if self.is_checked { "" } else { "; '--checked' names the op that is at fault" };
        let start = error.lines().next().unwrap_or_default().trim_end();
        terrace_runtime::report_crashes(format!("{start} "), advice.to_owned());
    }

    /// Gives globals their values, and runs the global constructors.
    pub fn start(&self) {
        self.starts.iter().for_each(|&start| native::call(start, 0));
    }

    /// Runs the global destructors.
    pub fn finish(&self) {
        native::call(self.finish, 0);
        terrace_runtime::release_kept_buffers();
        terrace_runtime::flush();
    }

    /// Calls the function, on copies of those `arguments` that it may write to.
    pub fn call(&self, arguments: &[Array]) -> Result<Outcome> {
        self.signature().check(arguments)?;
        let listed = self.call_dense(&sparse::spread_arguments(arguments))?;
        let Some(declared) = &self.declared else { return Ok(listed) };
        sparse::gather_results(declared, listed).ok_or_else(|| declared.error(format_args!("lost a result")))
    }

    fn call_dense(&self, arguments: &[Argument<'_>]) -> Result<Outcome> {
        let (mut words, mut copies) = (Vec::new(), Vec::new());
        for (index, ((ty, _), array)) in self.signature.inputs.iter().zip(arguments).enumerate() {
            let is_aligned = array.bytes.as_ptr().addr().is_multiple_of(array.element.size());
            match ty.is_shaped() {
                true if is_aligned && self.is_read_only.get(index) == Some(&true) => {
                    push_descriptor(array, array.bytes.as_ptr().expose_provenance(), 0, &mut words);
                }
                true => copies.push((ty, array, pass_array(array, &mut words))),
                false => words.extend(array.bytes.chunks(array.element.part_size()).map(word)),
            }
        }
        let first_result = words.len();
        words.resize(self.word_count, 0);

        let start = Instant::now();
        terrace_runtime::with_threads(self.threads, || {
            native::call(self.wrapper, words.as_mut_ptr().expose_provenance())
        });
        let time = start.elapsed();
        terrace_runtime::flush();

        let (mut rest, mut buffers) = (&words[first_result..], Vec::new());
        let receive = |(&(ty, element), &free): (&(Type, Element), _)| {
            let own =
                rest.split_off(..ty.rank().map_or(element.size() / element.part_size(), |rank| 3 + 2 * rank));
            match own {
                Some(&[allocated, aligned, offset, ref extents @ ..]) => {
                    buffers.extend(Option::zip(free, Some(allocated as usize)));
                    read_array(element, aligned as usize, offset.cast_signed(), extents)
                }
                Some(parts) => Ok(Array::from_words(element, parts)),
                None => Err(self.signature.error(format_args!("does not return {ty} as a descriptor"))),
            }
        };
        let results = self.signature.results.iter().zip(&self.frees).map(receive).collect::<Result<_>>()?;
        // Two results may be views of one buffer.
        buffers.sort_unstable();
        buffers.dedup();
        let passed =
            || copies.iter().map(|(.., copy)| &copy[..]).chain(arguments.iter().map(|array| array.bytes));
        buffers.retain(|&(_, buffer)| passed().all(|memory| memory.as_ptr().addr() != buffer));
        buffers.into_iter().for_each(|(free, buffer)| native::call(free, buffer));
        let memrefs = copies.iter().filter(|(ty, ..)| ty.is_memref()).map(|(_, array, copy)| {
            Array::new(array.element, &array.shape, copy[padding(copy)..][..array.bytes.len()].to_vec())
        });
        Ok(Outcome { results, memrefs: memrefs.collect::<Result<_>>()?, time })
    }
}

/// How many bytes of `memory` come before the first that is aligned.
fn padding(memory: &[u8]) -> usize {
    memory.as_ptr().addr().wrapping_neg() % ALIGNMENT
}

/// Adds the descriptor of a copy of `array` to `words`, and gives the memory of that copy.
fn pass_array(array: &Argument<'_>, words: &mut Vec<u64>) -> Vec<u8> {
    let mut copy = vec![0; array.bytes.len() + ALIGNMENT];
    let padding = padding(&copy);
    copy[padding..][..array.bytes.len()].copy_from_slice(array.bytes);
    push_descriptor(array, copy.as_mut_ptr().expose_provenance(), padding, words);
    copy
}

fn push_descriptor(array: &Argument<'_>, allocated: usize, padding: usize, words: &mut Vec<u64>) {
    words.extend([allocated as u64, (allocated + padding) as u64, 0]);
    words.extend(array.shape.iter().chain(&row_major_strides(&array.shape)).map(|size| size.cast_unsigned()));
}

/// Copies a memref whose sizes and strides are `extents`.
fn read_array(element: Element, aligned: usize, offset: i64, extents: &[u64]) -> Result<Array> {
    let extents: Vec<_> = extents.iter().map(|extent| extent.cast_signed()).collect();
    let (shape, strides) = extents.split_at(extents.len() / 2);
    let (size, mut bytes) = (element.size(), Array::room_for(element, shape)?);
    // Rows without gaps are copied whole.
    let (outer, run) = match (shape, strides) {
        ([outer @ .., last @ (1..)], [.., 1]) => (outer, *last as usize * size),
        _ => (shape, size),
    };
    for_each_offset(outer, strides, offset, &mut |offset| {
        native::read(aligned.wrapping_add_signed(offset as isize * size as isize), run, &mut bytes);
    });
    Array::new(element, shape, bytes)
}
