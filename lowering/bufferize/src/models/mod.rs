//! [`Bufferizable`](crate::Bufferizable) for the ops of the built-in dialects, whose crates do not know of it.

mod arith;
mod bufferization;
mod control;
mod func;
mod linalg;
mod new_tensors;
mod tensor;
mod vector;

use std::sync::Once;

/// Attaches the implementations that these views have to their ops.
macro_rules! attach_to {
    ($($view:ty),* $(,)?) => {
        $(<$view>::def().attach::<dyn Bufferizable>(|op| Box::new(<$view>::assume(op)));)*
    };
}

/// Declares types that each give several kinds of op one implementation.
macro_rules! wrappers {
    ($($name:ident),*) => {$(
        struct $name(Op);

        impl AnyOp for $name {
            fn as_op(&self) -> Op {
                self.0
            }
        }
    )*};
}

use {attach_to, wrappers};

/// Makes the built-in ops bufferizable, unless they already are.
pub fn attach() {
    static ATTACHED: Once = Once::new();
    ATTACHED.call_once(|| {
        arith::attach();
        bufferization::attach();
        control::attach();
        func::attach();
        linalg::attach();
        new_tensors::attach();
        tensor::attach();
        vector::attach();
    });
}
