//! Calls that cannot harm the caller.

use std::io::{self, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use terrace_api::prelude::*;
use terrace_rewrite::PassRegistry;
use terrace_source::Place;
use terrace_support::threads;

use crate::process::Process;
use crate::program::Code;
use crate::{Array, Element, Outcome, Settings, Signature};

/// A compiled function that is safe to call, whatever it does.
///
/// IR can write to any address and call any function, and no check can rule that out for all of it. So the code
/// runs in a process of its own, forked from this one, and arrays are copied there and back. A failed assertion or
/// a crash is an error of the call, and the next call starts afresh. Until then, globals keep their values.
///
/// The program still has this process's rights to files and the network.
pub struct Program {
    /// Comes first, so that it ends before the code goes.
    process: Option<Process>,
    code: Code,
}

impl Program {
    /// Lowers valid `ir` in place with `passes`, and compiles it to call the function `entry`.
    pub fn compile(ir: &mut Ir, entry: &str, passes: &PassRegistry, settings: &Settings) -> Result<Self> {
        ensure!(
            settings.shared_libraries.is_empty(),
            "loading a shared library runs its code in this process, so only a TrustedProgram can use one"
        );
        Ok(Self {
            process: None,
            code: threads::with_deep_stack(|| Code::compile(ir, entry, passes, settings))?,
        })
    }

    /// What the function takes and gives.
    pub fn signature(&self) -> &Signature {
        self.code.signature()
    }

    /// Calls the function. Global constructors run before the first call, and destructors when this is dropped.
    pub fn call(&mut self, arguments: &[Array]) -> Result<Outcome> {
        let (code, signature) = (&self.code, self.code.signature());
        signature.check(arguments)?;
        // The child lacks the helper threads. Forked from one of them, it has a deep stack and never waits for the others.
        let fork = || Process::fork(|channel| _ = serve(code, channel));
        let start = || threads::with_deep_stack(|| threads::join(true, fork, || ()).0);
        let process = self.process.take().map_or_else(start, Ok);
        let process = process.map_err(|cause| signature.error(format_args!("cannot be started: {cause}")))?;
        let mut channel = BufReader::new(process.channel());
        match send(process.channel(), arguments).and_then(|()| receive_outcome(&mut channel)) {
            Ok(outcome) => {
                self.process = Some(process);
                Ok(outcome)
            }
            Err(_) => Err(match process.last_words() {
                Ok(words) => diagnostic(&words),
                Err(status) => signature.error(format_args!("ended its process, with {status}")),
            }),
        }
    }
}

/// What the other process does, until the channel is closed.
fn serve(code: &Code, channel: &UnixStream) -> io::Result<()> {
    code.report_crashes();
    code.start();
    let mut requests = BufReader::new(channel);
    while let Ok(arguments) = receive(&mut requests) {
        let Outcome { results, memrefs, time } =
            code.call(&arguments).unwrap_or_else(|error| terrace_runtime::fail(error.to_string().as_bytes()));
        send(channel, &results)?;
        send(channel, &memrefs)?;
        write_word(channel, time.as_nanos() as u64)?;
    }
    code.finish();
    Ok(())
}

/// Reads `file:line:column: error: message`, or the same without a place.
fn diagnostic(text: &str) -> Diagnostic {
    let first_line = text.lines().next().unwrap_or_default();
    let (start, _) = first_line.split_once("error: ").unwrap_or_default();
    let message = text[start.len()..].trim_start_matches("error: ").trim_end();
    let place = || {
        let mut parts = start.strip_suffix(": ")?.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Place::File { name: parts.next()?.to_owned(), line, column })
    };
    Diagnostic::error(message).at(place().unwrap_or_default())
}

fn send(mut channel: &UnixStream, arrays: &[Array]) -> io::Result<()> {
    write_word(channel, arrays.len() as u64)?;
    for array in arrays {
        let element = Element::ALL.iter().position(|&element| element == array.element).unwrap_or_default();
        let coordinates = array.coordinates().unwrap_or_default();
        let head = [
            element,
            array.coordinates.is_some().into(),
            array.bytes.len(),
            array.shape.len(),
            coordinates.len(),
        ];
        let words = head
            .into_iter()
            .map(|word| word as u64)
            .chain(array.shape.iter().map(|size| size.cast_unsigned()));
        channel.write_all(&Vec::from_iter(
            words.chain(coordinates.iter().copied()).flat_map(u64::to_le_bytes),
        ))?;
        channel.write_all(&array.bytes)?;
    }
    Ok(())
}

/// The sender's memory may be corrupt, so no length is believed before its bytes have come.
fn receive(channel: &mut impl Read) -> io::Result<Vec<Array>> {
    let (mut arrays, invalid) = (Vec::new(), || io::Error::from(io::ErrorKind::InvalidData));
    for _ in 0..read_word(channel)? {
        let &element = Element::ALL.get(read_word(channel)? as usize).ok_or_else(invalid)?;
        let (is_sparse, length) = (read_word(channel)? != 0, read_word(channel)?);
        let (rank, count, mut bytes) = (read_word(channel)?, read_word(channel)?, Vec::new());
        let shape: Vec<_> =
            (0..rank).map(|_| read_word(channel).map(u64::cast_signed)).collect::<Result<_, _>>()?;
        let coordinates = (0..count).map(|_| read_word(channel)).collect::<Result<_, _>>()?;
        channel.take(length).read_to_end(&mut bytes)?;
        let array = match is_sparse {
            true => Array::sparse(element, &shape, coordinates, bytes),
            false => Array::new(element, &shape, bytes),
        };
        arrays.push(array.map_err(|_| invalid())?);
    }
    Ok(arrays)
}

fn receive_outcome(channel: &mut impl Read) -> io::Result<Outcome> {
    let (results, memrefs) = (receive(channel)?, receive(channel)?);
    Ok(Outcome { results, memrefs, time: Duration::from_nanos(read_word(channel)?) })
}

fn write_word(mut channel: &UnixStream, word: u64) -> io::Result<()> {
    channel.write_all(&word.to_le_bytes())
}

fn read_word(channel: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    channel.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}
