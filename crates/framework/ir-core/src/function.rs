//! What all function-like ops share: attributes, syntax and checks.

use crate::analysis::Visibility;
use crate::attrs::{ArrayAttr, Attr, DictionaryAttr, NamedAttr};
use crate::context::{Context, Name};
use crate::def::{AttrSite, OpKind, OpView, Slot, Traits};
use crate::diagnostic::Result;
use crate::ensure;
use crate::ir::{Block, Ir, Op, Region};
use crate::parse::{Argument, OpParser, OpState};
use crate::print::{OpPrinter, RegionStyle};
use crate::types::{FunctionType, Type};

/// A view of any op that is [declared as a function](crate::def::OpDef::function).
///
/// Its first region is its body, and its first four attributes are `sym_name`, `function_type`,
/// `arg_attrs` and `res_attrs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(Op);

impl OpView for Function {
    fn matches(kind: OpKind) -> bool {
        kind.has(Traits::FUNCTION)
    }

    fn assume(op: Op) -> Self {
        Self(op)
    }

    fn op(self) -> Op {
        self.0
    }
}

impl std::ops::Deref for Function {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0
    }
}

impl Function {
    /// The slot of the name.
    pub const NAME: Slot = Slot(0);
    /// The slot of the type.
    pub const TYPE: Slot = Slot(1);
    /// The slot of the array with a dictionary per argument.
    pub const ARG_ATTRS: Slot = Slot(2);
    /// The slot of the array with a dictionary per result.
    pub const RESULT_ATTRS: Slot = Slot(3);
    /// The slots that the signature shows.
    pub const SLOTS: [Slot; 4] = [Self::NAME, Self::TYPE, Self::ARG_ATTRS, Self::RESULT_ATTRS];

    /// The function's name.
    ///
    /// # Panics
    /// If it has none, which the verifier refuses.
    pub fn sym_name(self, ir: &Ir) -> Name {
        *self.attr(ir, Self::NAME).and_then(|name| name.get(ir)).expect("a function has a name")
    }

    /// The types of the arguments and the results.
    ///
    /// # Panics
    /// If it has no function type, which the verifier refuses.
    pub fn signature(self, ir: &Ir) -> &FunctionType {
        let ty = self.attr(ir, Self::TYPE).and_then(|attr| attr.get::<Type>(ir));
        ty.and_then(|ty| ty.get(ir)).expect("a function has a function type")
    }

    /// Changes the declared types, and leaves the body as it is.
    pub fn set_signature(self, ir: &mut Ir, signature: FunctionType) {
        ir.set_attr(self.0, Self::TYPE, Some(ir.attr(ir.ty(signature))));
    }

    /// The body, which is empty in a declaration.
    pub fn body(self, ir: &Ir) -> Region {
        self.regions(ir)[0]
    }

    /// The first block of the body.
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        self.body(ir).entry(ir)
    }

    /// The dictionary of the argument or result at `index`, by the slot of its array.
    pub fn dictionary(self, ir: &Ir, slot: Slot, index: usize) -> Option<&DictionaryAttr> {
        self.attr(ir, slot)?.get::<ArrayAttr>(ir)?.0.get(index)?.get(ir)
    }

    /// An attribute of one argument.
    pub fn arg_attr(self, ir: &Ir, index: usize, name: &str) -> Option<Attr> {
        self.dictionary(ir, Self::ARG_ATTRS, index)?.get(ir, name)
    }

    /// Gives an attribute to each of the chosen arguments that has none of that name.
    pub fn add_arg_attr(
        self,
        ir: &mut Ir,
        name: &str,
        value: Attr,
        chosen: impl Fn(usize) -> bool,
    ) {
        let mut dictionaries = Vec::new();
        for index in 0..self.signature(ir).inputs.len() {
            let old = self.dictionary(ir, Self::ARG_ATTRS, index).cloned().unwrap_or_default();
            let new = old.get(ir, name).or(chosen(index).then_some(value));
            dictionaries.push(Some(ir.attr(old.with(ir, name, new))));
        }
        let dictionaries = Self::dictionaries(ir, dictionaries);
        ir.set_attr(*self, Self::ARG_ATTRS, dictionaries);
    }

    /// The array for [`Function::ARG_ATTRS`] or [`Function::RESULT_ATTRS`], unless all is empty.
    pub fn dictionaries(
        cx: &Context,
        each: impl IntoIterator<Item = Option<Attr>>,
    ) -> Option<Attr> {
        let empty = cx.attr(DictionaryAttr::default());
        let all: Box<[Attr]> = each.into_iter().map(|attrs| attrs.unwrap_or(empty)).collect();
        all.iter().any(|&attrs| attrs != empty).then(|| cx.attr(ArrayAttr(all)))
    }

    /// Reads `private @name(%arg: type) -> type`, and returns the arguments if they have names.
    ///
    /// # Errors
    /// If the text holds something else, or only some arguments have names.
    pub fn parse_header<'s>(
        parser: &mut OpParser<'s>,
        state: &mut OpState,
    ) -> Result<Vec<Argument<'s>>> {
        let cx = parser.context();
        if let Some((keyword, _)) = Visibility::KEYWORDS.iter().find(|v| parser.eat_keyword(v.0)) {
            state.set_named(cx, Visibility::ATTR, Attr::string(cx, keyword));
        }
        state.set(Self::NAME, cx.attr(parser.symbol_name()?));

        let (mut named, mut inputs) = (Vec::new(), Vec::new());
        parser.expect("(")?;
        parser.each_until(")", |parser| {
            let has_name = parser.at("%");
            if !inputs.is_empty() && has_name == named.is_empty() {
                return Err(parser.error("either all arguments have names or none has"));
            }
            if has_name {
                let argument = parser.argument_with_attrs()?;
                inputs.push((argument.ty, argument.attrs));
                named.push(argument);
            } else {
                inputs.push((parser.ty()?, parser.optional_dictionary()?));
                parser.trailing_location(crate::Loc::UNKNOWN)?;
            }
            Ok(())
        })?;
        let results = match parser.eat("->") {
            true if parser.at("(") => parser
                .delimited("(", ")", |parser| Ok((parser.ty()?, parser.optional_dictionary()?)))?,
            true => vec![(parser.ty()?, None)],
            false => Vec::new(),
        };

        let types = |list: &[(Type, _)]| list.iter().map(|entry| entry.0).collect();
        let signature = FunctionType { inputs: types(&inputs), results: types(&results) };
        state.set(Self::TYPE, cx.attr(cx.ty(signature)));
        for (slot, list) in [(Self::ARG_ATTRS, inputs), (Self::RESULT_ATTRS, results)] {
            state.set(slot, Self::dictionaries(cx, list.into_iter().map(|entry| entry.1)));
        }
        Ok(named)
    }

    /// Reads `attributes {...}` and the body, both optional.
    ///
    /// # Errors
    /// If either is malformed, or the body is `{}`.
    pub fn parse_rest<'s>(
        parser: &mut OpParser<'s>,
        state: &mut OpState,
        args: &[Argument<'s>],
    ) -> Result {
        parser.attr_dict_with_keyword(state)?;
        if !parser.at("{") {
            state.regions.push(parser.ir().create_region());
            return Ok(());
        }
        let start = parser.offset();
        if parser.region(state, args)?.is_empty(parser.ir()) {
            return Err(parser.error_at(start, "a function's body can't be empty"));
        }
        Ok(())
    }

    /// Reads the usual syntax of a function.
    ///
    /// # Errors
    /// As [`Function::parse_header`] and [`Function::parse_rest`].
    pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
        let args = Self::parse_header(parser, state)?;
        let slot = state.kind().signature().slot(Visibility::ATTR);
        let (start, visibility) = (parser.offset(), slot.and_then(|slot| state.get(slot)));
        Self::parse_rest(parser, state, &args)?;
        if slot.and_then(|slot| state.get(slot)) != visibility {
            return Err(parser.error_at(start, "the visibility is a keyword before the name"));
        }
        Ok(())
    }

    /// Only a function that declares its visibility has it before its name. MLIR reads that of any
    /// other among its attributes.
    fn visibility_keyword(self, ir: &Ir) -> Option<&str> {
        self.attr(ir, self.kind(ir).signature().slot(Visibility::ATTR)?)?.as_str(ir)
    }

    /// Prints what [`Function::parse_header`] reads.
    pub fn print_header(self, printer: &mut OpPrinter) {
        let ir = printer.ir();
        printer.text(" ");
        if let Some(keyword) = self.visibility_keyword(ir) {
            printer.text(keyword);
            printer.text(" ");
        }
        printer.symbol_name(self.sym_name(ir));

        let FunctionType { inputs, results } = self.signature(ir);
        let attrs = |slot, index| self.dictionary(ir, slot, index).map_or(&[][..], |d| d.entries());
        printer.delimited("(", ")", inputs.iter().enumerate(), |printer, (index, &ty)| {
            let attrs = attrs(Self::ARG_ATTRS, index);
            match self.entry(ir) {
                Some(entry) => printer.argument(entry.args(ir)[index], attrs),
                None => print_type_with_attrs(printer, ty, attrs),
            }
        });
        if results.is_empty() {
            return;
        }
        let is_plain =
            |ty: Type| !ty.is::<FunctionType>(ir) && attrs(Self::RESULT_ATTRS, 0).is_empty();
        let (open, close) = match results[..] {
            [ty] if is_plain(ty) => (" -> ", ""),
            _ => (" -> (", ")"),
        };
        printer.delimited(open, close, results.iter().enumerate(), |printer, (index, &ty)| {
            print_type_with_attrs(printer, ty, attrs(Self::RESULT_ATTRS, index));
        });
    }

    /// Prints what [`Function::parse_rest`] reads, without the attributes in `shown`.
    pub fn print_rest(self, printer: &mut OpPrinter, shown: &[&str]) {
        let ir = printer.ir();
        let declared = &self.kind(ir).signature().attrs[..Self::SLOTS.len()];
        printer.attr_dict_where(self.0, " attributes ", |name| {
            (name != Visibility::ATTR || self.visibility_keyword(ir).is_none())
                && !shown.contains(&name)
                && declared.iter().all(|attr| attr.name != name)
        });
        if self.entry(ir).is_some() {
            printer.text(" ");
            printer.region(self.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
        }
    }

    /// Prints the usual syntax of a function.
    pub fn print(printer: &mut OpPrinter, function: Self) {
        function.print_header(printer);
        function.print_rest(printer, &[]);
    }

    /// The body may have more arguments than the signature, for the op's own verifier to judge.
    pub(crate) fn verify(self, ir: &Ir) -> Result {
        let FunctionType { inputs, results } = self.signature(ir);
        self.verify_dictionaries(ir, Self::ARG_ATTRS, inputs.len(), AttrSite::Argument)?;
        self.verify_dictionaries(ir, Self::RESULT_ATTRS, results.len(), AttrSite::Result)?;
        let Some(entry) = self.entry(ir) else { return Ok(()) };
        let types = entry.arg_types(ir).take(inputs.len());
        crate::verify::same_types(
            ir,
            self.0,
            ("its body's arguments", types),
            ("its signature", inputs.iter().copied()),
        )
    }

    /// Checks that the body has no more arguments than the signature.
    ///
    /// # Errors
    /// If it has.
    pub fn verify_no_extra_args(ir: &Ir, function: Self) -> Result {
        let declared = function.signature(ir).inputs.len();
        let found = function.entry(ir).map_or(declared, |entry| entry.args(ir).len());
        ensure!(ir, function, found == declared, "has {declared} arguments, but its body {found}");
        Ok(())
    }

    /// Checks that an op directly inside a function has the function's results as its operands.
    ///
    /// # Errors
    /// If the op is elsewhere, or the types differ.
    pub fn verify_return(ir: &Ir, op: Op) -> Result {
        let Some(function) = op.parent(ir).and_then(|parent| parent.get::<Self>(ir)) else {
            return Err(op.error(ir, "must be directly inside a function"));
        };
        let results = ("the function's results", function.signature(ir).results.iter().copied());
        crate::verify::same_types(ir, op, ("its operands", op.operand_types(ir)), results)
    }

    fn verify_dictionaries(
        self,
        ir: &Ir,
        slot: Slot,
        count: usize,
        site: fn(usize) -> AttrSite,
    ) -> Result {
        let Some(ArrayAttr(all)) = self.attr(ir, slot).and_then(|attr| attr.get(ir)) else {
            return Ok(());
        };
        let array = self.kind(ir).signature().attrs[usize::from(slot.0)].name;
        ensure!(ir, self, all.len() == count, "needs {count} dictionaries in '{array}'");
        for index in 0..count {
            for &attr in self.dictionary(ir, slot, index).map_or(&[][..], DictionaryAttr::entries) {
                let name = attr.name.as_str(ir);
                ensure!(
                    ir,
                    self,
                    name.contains('.'),
                    "has '{name}' in '{array}', which names no dialect"
                );
                crate::verify::dialect_attr(ir, self.0, site(index), attr)?;
            }
        }
        Ok(())
    }
}

fn print_type_with_attrs(printer: &mut OpPrinter, ty: Type, attrs: &[NamedAttr]) {
    printer.ty(ty);
    printer.optional_dictionary(attrs);
}
