//! All that crosses into machine code.
//!
//! The program is trusted as any native code is: nothing here can stop it from writing out of bounds.

/// Calls the live C function at `function`, which takes the address `argument` and gives nothing.
pub fn call(function: usize, argument: usize) {
    let function = std::ptr::with_exposed_provenance::<u8>(function);
    // SAFETY: callers pass a function of `entry` with what it takes, or `free` with a buffer that they own.
    let function = unsafe { std::mem::transmute::<*const u8, extern "C" fn(*mut u8)>(function) };
    function(std::ptr::with_exposed_provenance_mut(argument));
}

/// Appends the `length` bytes at `address` to `bytes`.
pub fn read(address: usize, length: usize, bytes: &mut Vec<u8>) {
    // SAFETY: callers pass an element of a memref that the program returned, before it is freed.
    bytes.extend(unsafe {
        std::slice::from_raw_parts(std::ptr::with_exposed_provenance::<u8>(address), length)
    });
}
