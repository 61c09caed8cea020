//! What the declaration of an op says.

use std::any::Any;
use std::fmt;

use super::{Interface, OpKind, Signature, Slot};
use crate::analysis::Symbols;
use crate::diagnostic::Result;
use crate::format::{Compiled, text};
use crate::interfaces::{EffectsByGroup, ViewKind};
use crate::ir::{Ir, Op};
use crate::parse::{OpParser, OpState};
use crate::print::OpPrinter;

/// What executing an op does besides giving results, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// Nothing, for any operands. It may be executed where the program didn't.
    Pure,
    /// Nothing, but it is undefined for some operands, as a division is.
    Partial,
    /// It reads memory.
    Reads,
    /// It gives fresh memory, so two alike are not the same.
    Allocates,
    /// Anything, such as writing memory.
    Writes,
}

bitflags::bitflags! {
    /// Properties of an op that the frameworks act on. Each has a method on [`OpDef`] to set it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// The operands may be swapped.
        const COMMUTATIVE = 1;
        /// Its one result is the attribute in its first slot.
        const CONSTANT = 1 << 1;
        /// It ends a block.
        const TERMINATOR = 1 << 2;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 3;
        /// The ops in its one block are looked up by name.
        const SYMBOL_TABLE = 1 << 4;
        /// It is named by its `sym_name`.
        const SYMBOL = 1 << 5;
        /// A value may be used before it is defined in its regions.
        const GRAPH_REGIONS = 1 << 6;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 7;
        /// Each of its regions has at most one block.
        const SINGLE_BLOCK = 1 << 8;
        /// The entry blocks of its regions have no arguments.
        const NO_REGION_ARGS = 1 << 9;
        /// On vectors and tensors it acts lane by lane, and they all have one shape.
        const ELEMENTWISE = 1 << 10;
        /// It also has the effects of the ops in its regions.
        const NESTED_EFFECTS = 1 << 11;
        /// It is a [`Function`](crate::Function).
        const FUNCTION = 1 << 12;
        /// At the top of a [`Program`](crate::Program), its ops may be spread over units.
        const SPLITTABLE = 1 << 13;
        /// The order of its blocks has a meaning, so they may not be merged or removed.
        const FIXED_BLOCKS = 1 << 14;
        /// Values defined directly in it may be affine symbols, as they may in any isolated op.
        const AFFINE_SCOPE = 1 << 15;
        /// It is not dead when it is unused, whatever its effects. Only a pattern erases it.
        const KEPT_UNUSED = 1 << 16;
        /// The ops directly in it only describe it, so the rewrite drivers leave them alone.
        const OPAQUE_REGIONS = 1 << 17;
        /// It may communicate with the threads that execute it together, as a barrier or a call
        /// may. No transform may change which threads those are.
        const CONVERGENT = 1 << 18;
        /// Its groups of operands have one size, which the generic syntax doesn't state.
        const EQUAL_GROUPS = 1 << 19;
    }
}

/// Checks what an op's declaration can't say.
pub type Verifier = fn(&Ir, Op) -> Result;
/// Checks the symbols that an op refers to.
pub type SymbolVerifier = fn(&Ir, Op, &Symbols) -> Result;
/// Reads an op's custom syntax, from after its name.
pub type ParseOp = fn(&mut OpParser, &mut OpState) -> Result;
/// Prints an op's custom syntax, from after its name.
pub type PrintOp = fn(&mut OpPrinter, Op);
/// Appends a readable name, without `%`, for an op's result. It may append nothing.
pub type NameResult = fn(&Ir, Op, usize, &mut String);
/// A readable name, without `%`, for an argument of the entry block of an op's region.
pub type NameArgument = fn(&Ir, Op, usize) -> &'static str;

pub(crate) enum Syntax {
    GenericOnly,
    Format(&'static str),
    Custom(ParseOp, PrintOp),
}

/// The definition of an op. [`ops!`](crate::ops) writes one, and its methods are the clauses
/// that a declaration can have.
pub struct OpDef {
    pub(crate) name: &'static str,
    pub(crate) signature: &'static Signature,
    pub(crate) traits: Traits,
    pub(crate) effects: Effects,
    pub(crate) is_volatile: Option<fn(&Ir, Op) -> bool>,
    pub(crate) operand_effects: EffectsByGroup,
    // These three hold the position of a group of operands.
    pub(crate) view: Option<(u8, ViewKind)>,
    pub(crate) destinations: Option<u8>,
    pub(crate) forwarded: Option<u8>,
    pub(crate) syntax: Syntax,
    pub(crate) needs_generic_syntax: Option<fn(&Ir, Op) -> bool>,
    pub(crate) verifier: Option<Verifier>,
    pub(crate) region_verifier: Option<Verifier>,
    pub(crate) symbol_verifier: Option<SymbolVerifier>,
    pub(crate) name_result: Option<NameResult>,
    pub(crate) name_argument: Option<NameArgument>,
    pub(crate) parents: &'static [OpKind],
    pub(crate) terminator: Option<OpKind>,
    pub(crate) default_dialect: &'static str,
    pub(crate) outside_properties: &'static [Slot],
    pub(crate) interfaces: [Option<&'static (dyn Any + Sync)>; Self::MAX_INTERFACES],
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OpDef")
            .field("name", &self.name)
            .field("traits", &self.traits)
            .field("effects", &self.effects)
            .finish_non_exhaustive()
    }
}

macro_rules! trait_clauses {
    ($($method:ident => $($flag:ident)|+;)*) => {$(
        #[doc = concat!("Sets", $(" [`Traits::", stringify!($flag), "`]",)+ ".")]
        pub const fn $method(mut self) -> Self {
            self.traits = self.traits$(.union(Traits::$flag))+;
            self
        }
    )*};
}

macro_rules! effect_clauses {
    ($($method:ident => $effects:ident;)*) => {$(
        #[doc = concat!("Gives the op [`Effects::", stringify!($effects), "`].")]
        pub const fn $method(mut self) -> Self {
            self.effects = Effects::$effects;
            self
        }
    )*};
}

impl OpDef {
    const MAX_INTERFACES: usize = 4;

    /// An op that may do anything, and has only the generic syntax.
    pub const fn new(name: &'static str, signature: &'static Signature) -> Self {
        Self {
            name,
            signature,
            traits: Traits::empty(),
            effects: Effects::Writes,
            is_volatile: None,
            operand_effects: EffectsByGroup::UNKNOWN,
            view: None,
            destinations: None,
            forwarded: None,
            syntax: Syntax::GenericOnly,
            needs_generic_syntax: None,
            verifier: None,
            region_verifier: None,
            symbol_verifier: None,
            name_result: None,
            name_argument: None,
            parents: &[],
            terminator: None,
            default_dialect: "",
            outside_properties: &[],
            interfaces: [None; Self::MAX_INTERFACES],
        }
    }

    /// The position of the group of operands that a clause names.
    pub(crate) const fn operand_group(&self, name: &str) -> usize {
        let mut group = 0;
        while group < self.signature.operands.len() {
            if text::equal(self.signature.operands[group].name, name) {
                return group;
            }
            group += 1;
        }
        text::panic_with(&["'", self.name, "' has no operand '", name, "'"])
    }

    effect_clauses! {
        pure => Pure;
        partial => Partial;
        reads => Reads;
        allocates => Allocates;
    }

    trait_clauses! {
        commutative => COMMUTATIVE;
        constant => CONSTANT;
        terminator => TERMINATOR;
        isolated => ISOLATED;
        symbol_table => SYMBOL_TABLE | SINGLE_BLOCK;
        symbol => SYMBOL;
        graph_regions => GRAPH_REGIONS;
        no_terminator => NO_TERMINATOR;
        single_block => SINGLE_BLOCK;
        no_region_args => NO_REGION_ARGS;
        elementwise => ELEMENTWISE;
        nested_effects => NESTED_EFFECTS;
        function => FUNCTION | SYMBOL | ISOLATED;
        splittable => SPLITTABLE;
        fixed_blocks => FIXED_BLOCKS;
        kept_unused => KEPT_UNUSED;
        opaque_regions => OPAQUE_REGIONS;
        affine_scope => AFFINE_SCOPE;
        convergent => CONVERGENT;
        equal_groups => EQUAL_GROUPS;
    }

    /// Gives [`Effects::Writes`] to the ops that `is_volatile` picks, whatever their kind has.
    pub const fn volatile_if(mut self, is_volatile: fn(&Ir, Op) -> bool) -> Self {
        self.is_volatile = Some(is_volatile);
        self
    }

    /// Gives the op a custom syntax, described in the [format language](crate::format).
    ///
    /// # Panics
    /// If the format is wrong. In a declaration, that is a compile error.
    pub const fn format(mut self, format: &'static str) -> Self {
        Compiled::new(self.name, self.signature, format).check_complete();
        self.syntax = Syntax::Format(format);
        self
    }

    /// Gives the op a custom syntax that a format can't describe.
    pub const fn syntax(mut self, parse: ParseOp, print: PrintOp) -> Self {
        self.syntax = Syntax::Custom(parse, print);
        self
    }

    /// Prints the ops that `test` picks in the generic syntax, as the custom one can't hold them.
    pub const fn generic_if(mut self, test: fn(&Ir, Op) -> bool) -> Self {
        self.needs_generic_syntax = Some(test);
        self
    }

    /// For an op whose custom syntax in MLIR has no place for attributes that it doesn't declare.
    pub const fn generic_if_annotated(self) -> Self {
        self.generic_if(|ir, op| op.discardable(ir).is_some())
    }

    /// Adds a check that runs once the op fits its declaration, before its regions are checked.
    ///
    /// # Panics
    /// If the op has a verifier already. In a declaration, that is a compile error.
    pub const fn verify(mut self, verifier: Verifier) -> Self {
        assert!(self.verifier.is_none(), "an op has one verifier");
        self.verifier = Some(verifier);
        self
    }

    /// Adds a check that runs once everything in the op's regions is valid.
    pub const fn verify_regions(mut self, verifier: Verifier) -> Self {
        self.region_verifier = Some(verifier);
        self
    }

    /// Adds a check that runs once all other checks of the whole program have passed.
    pub const fn verify_symbols(mut self, verifier: SymbolVerifier) -> Self {
        self.symbol_verifier = Some(verifier);
        self
    }

    /// Names the op's results when it is printed, as `%c0` in place of `%0`.
    pub const fn name_results(mut self, name: NameResult) -> Self {
        self.name_result = Some(name);
        self
    }

    /// Names the arguments of the op's regions when it is printed, as `%in` in place of `%arg0`.
    pub const fn name_arguments(mut self, name: NameArgument) -> Self {
        self.name_argument = Some(name);
        self
    }

    /// Allows the op only directly inside one of these.
    pub const fn inside(mut self, parents: &'static [OpKind]) -> Self {
        self.parents = parents;
        self
    }

    /// Makes each region a single block that ends with `terminator`, which the custom syntax may
    /// leave out when it has no operands.
    pub const fn terminated_by(mut self, terminator: OpKind) -> Self {
        self.terminator = Some(terminator);
        self.single_block()
    }

    /// Lets the ops of a dialect drop their prefix directly inside this op.
    pub const fn default_dialect(mut self, dialect: &'static str) -> Self {
        self.default_dialect = dialect;
        self
    }

    /// Puts some declared attributes in the generic syntax's `{...}`, and not in its `<{...}>`.
    pub const fn outside_properties(mut self, slots: &'static [Slot]) -> Self {
        self.outside_properties = slots;
        self
    }

    /// Gives the op an interface. An op's own takes precedence over its family's.
    ///
    /// # Panics
    /// If the op has four already. In a declaration, that is a compile error.
    pub const fn implements<I: Interface>(mut self, interface: &'static I) -> Self {
        let mut index = Self::MAX_INTERFACES - 1;
        assert!(self.interfaces[index].is_none(), "attach further interfaces in the registry");
        while index > 0 {
            self.interfaces[index] = self.interfaces[index - 1];
            index -= 1;
        }
        self.interfaces[0] = Some(interface);
        self
    }
}
