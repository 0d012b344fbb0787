//! Functions: callable symbols whose arguments and results can have attributes.

use terrace_ir::{Attr, Builder, Ir, Name, Op, OpInterface, Type, Types, Visibility};
use terrace_source::{Result, bail, ensure};

use crate::Callable;
use crate::any_op::check;

/// The arguments or the results of a function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SignaturePart {
    /// The arguments.
    Argument,
    /// The results.
    Result,
}

impl SignaturePart {
    /// The attribute that holds a dictionary for each of them.
    pub fn attribute_name(self) -> &'static str {
        match self {
            Self::Argument => "arg_attrs",
            Self::Result => "res_attrs",
        }
    }

    /// What messages call one of them.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Result => "result",
        }
    }
}

/// A dialect's check of its attributes on the arguments and results of any function.
pub trait SignatureAttributes: Sync {
    /// Checks an attribute, whose name has the dialect's prefix, on the argument or result at `index`.
    fn verify(
        &self,
        function: Op,
        ir: &Ir,
        part: SignaturePart,
        index: usize,
        name: Name,
        value: Attr,
    ) -> Result;
}

/// A function: a symbol with one region and the attributes `function_type`, `arg_attrs` and `res_attrs`.
///
/// One whose type is not the builtin function type overrides [`Callable::callable_types`] and
/// [`FunctionLike::make_function_type`].
pub trait FunctionLike: Callable {
    /// The type that the function would have with these arguments and results.
    fn make_function_type(&self, _ir: &Ir, arguments: &[Type], results: &[Type]) -> Type {
        Type::function(arguments, results)
    }

    /// Whether the function may be public without having a body.
    fn allows_public_declaration(&self) -> bool {
        false
    }

    /// Checks the entry block against the signature.
    fn verify_entry_block(&self, ir: &Ir) -> Result {
        let Some(entry) = self.callable_region(ir).and_then(|body| body.entry(ir)) else { return Ok(()) };
        let types = self.part_types(ir, SignaturePart::Argument);
        let (found, wanted) = (entry.argument_count(ir), types.len());
        ensure!(found == wanted, "takes {wanted} arguments, but its entry block has {found}");
        for (index, (argument, &wanted)) in entry.iter_arguments(ir).zip(types).enumerate() {
            let found = argument.ty(ir);
            ensure!(found == wanted, "argument {index} is {wanted}, but the entry block takes {found}");
        }
        Ok(())
    }

    /// Whether the function has no body.
    fn is_declaration(&self, ir: &Ir) -> bool {
        self.callable_region(ir).is_none()
    }

    /// The types of the arguments or of the results.
    fn part_types(&self, ir: &Ir, part: SignaturePart) -> &'static [Type] {
        let (arguments, results) = self.callable_types(ir);
        if part == SignaturePart::Argument { arguments } else { results }
    }

    /// The dictionary of attributes of one argument or result.
    fn part_attrs(&self, ir: &Ir, part: SignaturePart, index: usize) -> Attr {
        let all = self.as_op().attr(ir, part.attribute_name()).and_then(Attr::as_array);
        all.and_then(|all| all.get(index).copied()).unwrap_or(Attr::EMPTY_DICTIONARY)
    }

    /// Replaces the dictionary of attributes of one argument or result.
    fn set_part_attrs(&self, b: &mut Builder<'_>, part: SignaturePart, index: usize, dictionary: Attr) {
        edit_part(self, b, part, |entries| entries[index].1 = dictionary);
    }

    /// Changes the function's type, and nothing in its body. Attributes stay at their positions.
    fn set_signature(&self, b: &mut Builder<'_>, arguments: &[Type], results: &[Type]) {
        for (part, types) in [(SignaturePart::Argument, arguments), (SignaturePart::Result, results)] {
            let dictionaries: Vec<_> =
                (0..types.len()).map(|index| self.part_attrs(b, part, index)).collect();
            store_dictionaries(b, self.as_op(), part, &dictionaries);
        }
        let ty = self.make_function_type(b, arguments, results);
        b.set_attr(self.as_op(), "function_type", Attr::from_type(ty));
    }

    /// Adds an argument, with a dictionary of attributes, to the signature and to the entry block.
    fn insert_argument(&self, b: &mut Builder<'_>, index: usize, ty: Type, dictionary: Attr) {
        edit_part(self, b, SignaturePart::Argument, |entries| entries.insert(index, (ty, dictionary)));
        if let Some(entry) = self.callable_region(b).and_then(|body| body.entry(b)) {
            b.insert_argument(entry, index, ty);
        }
    }

    /// Adds a result, with a dictionary of attributes, to the signature.
    fn insert_result(&self, b: &mut Builder<'_>, index: usize, ty: Type, dictionary: Attr) {
        edit_part(self, b, SignaturePart::Result, |entries| entries.insert(index, (ty, dictionary)));
    }

    /// Erases the unused arguments at the positions that `erase` chooses, from the entry block too.
    fn erase_arguments(&self, b: &mut Builder<'_>, erase: &dyn Fn(usize) -> bool) {
        edit_part(self, b, SignaturePart::Argument, |entries| erase_positions(entries, erase));
        if let Some(entry) = self.callable_region(b).and_then(|body| body.entry(b)) {
            b.erase_arguments(entry, erase);
        }
    }

    /// Erases the results at the positions that `erase` chooses from the signature.
    fn erase_results(&self, b: &mut Builder<'_>, erase: &dyn Fn(usize) -> bool) {
        edit_part(self, b, SignaturePart::Result, |entries| erase_positions(entries, erase));
    }
}

fn erase_positions(entries: &mut Vec<(Type, Attr)>, erase: &dyn Fn(usize) -> bool) {
    let mut positions = 0..;
    entries.retain(|_| !positions.next().is_some_and(erase));
}

/// Changes the types and dictionaries of the arguments or results together.
fn edit_part(
    function: &(impl FunctionLike + ?Sized),
    b: &mut Builder<'_>,
    part: SignaturePart,
    edit: impl FnOnce(&mut Vec<(Type, Attr)>),
) {
    let types = function.part_types(b, part).iter().enumerate();
    let mut entries = types.map(|(index, &ty)| (ty, function.part_attrs(b, part, index))).collect();
    edit(&mut entries);
    let (types, dictionaries): (Types, Vec<_>) = entries.into_iter().unzip();
    let (arguments, results) = function.callable_types(b);
    store_dictionaries(b, function.as_op(), part, &dictionaries);
    match part {
        SignaturePart::Argument => function.set_signature(b, &types, results),
        SignaturePart::Result => function.set_signature(b, arguments, &types),
    }
}

fn store_dictionaries(b: &mut Builder<'_>, op: Op, part: SignaturePart, dictionaries: &[Attr]) {
    let is_needed = dictionaries.iter().any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY);
    b.set_attr(op, part.attribute_name(), is_needed.then(|| Attr::array(dictionaries)));
}

impl OpInterface for dyn FunctionLike {
    fn verify(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |function| {
            let may_be_public = function.allows_public_declaration() || !function.is_declaration(ir);
            ensure!(
                may_be_public || op.visibility(ir) != Visibility::Public,
                "has no body, so it cannot be public; mark it 'private'"
            );
            check_attributes(ir, function, SignaturePart::Argument)?;
            check_attributes(ir, function, SignaturePart::Result)?;
            function.verify_entry_block(ir)
        })
    }
}

fn check_attributes(ir: &Ir, function: &dyn FunctionLike, part: SignaturePart) -> Result {
    let (op, key, noun) = (function.as_op(), part.attribute_name(), part.noun());
    let Some(all) = op.attr(ir, key).and_then(Attr::as_array) else { return Ok(()) };
    let (found, wanted) = (all.len(), function.part_types(ir, part).len());
    ensure!(found == wanted, "has {wanted} {noun}s, but '{key}' has {found} entries");
    for (index, dictionary) in all.iter().enumerate() {
        let Some(entries) = dictionary.as_dictionary() else {
            bail!("entry {index} of '{key}' must be a dictionary, but is {dictionary}")
        };
        for &(name, value) in entries {
            let text = name.as_str();
            let Some((prefix, _)) = text.split_once('.') else {
                bail!("the attribute '{name}' of {noun} {index} needs a dialect's prefix")
            };
            let dialect = ir.context().dialect(prefix);
            if let Some(rules) =
                dialect.and_then(|dialect| dialect.interfaces.get::<dyn SignatureAttributes>())
            {
                rules.verify(op, ir, part, index, name, value)?;
            }
        }
    }
    Ok(())
}
