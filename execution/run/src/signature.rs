//! What an entry function takes and gives, as its source declares it.

use terrace_api::prelude::*;
use terrace_func::FuncOp;
use terrace_llvm::LLVMFuncOp;
use terrace_source::{Place, did_you_mean};
use terrace_sparse_storage::listed_element;
use terrace_tensor::SparseFormat;

use crate::{Array, Element};

/// The types of an entry function: scalars, and ranked tensors and memrefs.
#[derive(Clone)]
pub struct Signature {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) inputs: Vec<(Type, Element)>,
    pub(crate) results: Vec<(Type, Element)>,
}

impl Signature {
    /// The signature of the function `name` in the root of `ir`, which must be one that can be called.
    pub fn of(ir: &Ir, name: &str) -> Result<Self> {
        let defined = || {
            let functions =
                ir.root().children(ir).filter(|op| op.is::<FuncOp>(ir) || op.is::<LLVMFuncOp>(ir));
            functions.filter(|op| !op.region(ir, 0).is_empty(ir))
        };
        let Some(function) = defined().find(|op| op.symbol_name(ir) == Some(Name::new(name))) else {
            let names: Vec<_> = defined().filter_map(|op| Some(op.symbol_name(ir)?.to_string())).collect();
            match (did_you_mean(name, &names).as_str(), &names[..]) {
                ("", [only]) => {
                    bail!("the input defines no function '{name}'; '-e {only}' runs the one it has")
                }
                (guess, _) => bail!("the input defines no function '{name}'{guess}"),
            }
        };
        let (inputs, results) = match function.cast::<LLVMFuncOp>(ir).map(|op| op.function_type(ir)) {
            Some(ty) => (ty.inputs(), Vec::from_iter(ty.result())),
            None => {
                let (inputs, results) =
                    FuncOp::assume(function).function_type(ir).as_function().unwrap_or_default();
                (inputs, results.to_vec())
            }
        };
        let place = function.place(ir);
        let with_elements = |role: &str, types: &[Type]| -> Result<Vec<_>> {
            let pair = |(index, &ty): (usize, &Type)| {
                passed_element(ty).map(|element| (ty, element)).ok_or_else(|| {
                    error!("{role} {index} of '{name}' is {ty}, which an entry function cannot pass")
                        .at(place.clone())
                })
            };
            types.iter().enumerate().map(pair).collect()
        };
        let (inputs, results) = (with_elements("argument", inputs)?, with_elements("result", &results)?);
        Ok(Self { name: name.to_owned(), place, inputs, results })
    }

    /// The type of each argument.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Type> {
        self.inputs.iter().map(|&(ty, _)| ty)
    }

    /// The type of each result.
    pub fn results(&self) -> impl ExactSizeIterator<Item = Type> {
        self.results.iter().map(|&(ty, _)| ty)
    }

    /// Checks that the function takes `count` arguments.
    pub(crate) fn check_count(&self, count: usize) -> Result {
        let wanted = self.inputs.len();
        let plural = if wanted == 1 { "" } else { "s" };
        match count == wanted {
            true => Ok(()),
            false => Err(self.error(format_args!("takes {wanted} argument{plural}, but got {count}"))),
        }
    }

    /// Checks that `arguments` are what the function takes.
    pub fn check(&self, arguments: &[Array]) -> Result {
        self.check_count(arguments.len())?;
        let mut pairs = self.inputs.iter().zip(arguments).enumerate();
        match pairs.find(|&(_, (&(ty, element), array))| !accepts(ty, element, array)) {
            Some((index, (_, array))) => Err(self.wrong_argument(index, &array.describe())),
            None => Ok(()),
        }
    }

    pub(crate) fn wrong_argument(&self, index: usize, found: &str) -> Diagnostic {
        self.error(format_args!("needs {} for argument {index}, but got {found}", self.inputs[index].0))
    }

    /// An error at the function, whose name starts the sentence.
    pub(crate) fn error(&self, complaint: std::fmt::Arguments) -> Diagnostic {
        error!("'{}' {complaint}", self.name).at(self.place.clone())
    }
}

fn passed_element(ty: Type) -> Option<Element> {
    if SparseFormat::describes(ty) && ty.rank() != Some(0) {
        return Element::of(listed_element(ty.element_or_self()));
    }
    if ty.is_ranked_tensor() && ty.encoding().is_none() || ty.is_ranked_memref() && ty.is_strided() {
        return Element::of(ty.element_or_self());
    }
    Element::of(ty).filter(|_| !ty.is_shaped())
}

fn accepts(ty: Type, element: Element, array: &Array) -> bool {
    let fits = |wanted: &[i64], found: &[i64]| {
        wanted.len() == found.len()
            && wanted.iter().zip(found).all(|(&one, &other)| one == DYNAMIC || one == other)
    };
    let is_same_bits = ty.element_or_self().is_signless_integer_or_index()
        && array.element == Element::Unsigned(element.size());
    let is_row_major = |(strides, offset): (_, i64)| {
        let strides: &[i64] = &Vec::from_iter(strides);
        fits(&[offset], &[0]) && fits(strides, &row_major_strides(&array.shape))
    };
    (array.element == element || is_same_bits && element != Element::Bool)
        && SparseFormat::describes(ty) == array.coordinates.is_some()
        && fits(ty.shape().unwrap_or_default(), &array.shape)
        && (!ty.is_memref() || ty.has_identity_layout() || ty.strides_and_offset().is_some_and(is_row_major))
}
