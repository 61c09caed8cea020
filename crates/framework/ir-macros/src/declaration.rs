//! The grammar of a declaration.

use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Result, Token, Type, braced, bracketed, parenthesized};
use syn::{GenericArgument, PathArguments, token};

mod keyword {
    syn::custom_keyword!(family);
    syn::custom_keyword!(attrs);
    syn::custom_keyword!(regions);
    syn::custom_keyword!(successors);
}

pub struct Declarations(pub Vec<Family>);

/// Ops that share a signature. A lone op is a family whose one member has the family's name.
pub struct Family {
    pub docs: Vec<Attribute>,
    pub name: Ident,
    pub operands: Vec<ValueGroup>,
    pub results: Vec<ValueGroup>,
    pub attrs: Vec<Attr>,
    pub regions: Vec<Part>,
    pub successors: Vec<Part>,
    pub clauses: Vec<Clause>,
    pub members: Vec<Member>,
}

pub struct Member {
    pub docs: Vec<Attribute>,
    pub name: Ident,
    pub op_name: LitStr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

pub struct ValueGroup {
    pub name: Ident,
    pub arity: Arity,
    pub rule: Rule,
}

pub enum Rule {
    /// `name: CONSTRAINT`.
    Within(Expr),
    /// `name = other`, `name = function(other)` or `name = Type::I32`.
    Equals(Expr),
}

pub struct Attr {
    pub name: Ident,
    pub text_name: String,
    pub codec: Type,
    pub presence: Presence,
}

pub enum Presence {
    Required,
    Optional,
    Flag,
    Default(Expr),
}

/// A group of regions or of successors.
pub struct Part {
    pub name: Ident,
    pub arity: Arity,
}

/// `.method(arguments)`, to be called on the op's definition.
pub struct Clause {
    pub method: Ident,
    pub arguments: Vec<Expr>,
}

impl Family {
    pub fn is_lone(&self) -> bool {
        matches!(&self.members[..], [member] if member.name == self.name)
    }
}

fn list<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    let content;
    parenthesized!(content in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&content)?.into_iter().collect())
}

fn list_after<K: Parse, T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    if input.fork().parse::<K>().is_err() {
        return Ok(Vec::new());
    }
    input.parse::<K>()?;
    list(input)
}

fn clauses(input: ParseStream) -> Result<Vec<Clause>> {
    let mut clauses = Vec::new();
    while input.parse::<Option<Token![.]>>()?.is_some() {
        clauses.push(Clause { method: input.parse()?, arguments: list(input)? });
    }
    Ok(clauses)
}

impl Parse for Declarations {
    fn parse(input: ParseStream) -> Result<Self> {
        let families = std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse()));
        families.collect::<Result<_>>().map(Self)
    }
}

impl Parse for Family {
    fn parse(input: ParseStream) -> Result<Self> {
        let docs = input.call(Attribute::parse_outer)?;
        let is_family = input.parse::<Option<keyword::family>>()?.is_some();
        let name: Ident = input.parse()?;
        let mut members = Vec::new();
        if !is_family {
            input.parse::<Token![=]>()?;
            let (docs, name, op_name) = (docs.clone(), name.clone(), input.parse()?);
            members.push(Member { docs, name, op_name, clauses: Vec::new() });
        }
        let mut family = Self {
            docs,
            name,
            operands: list(input)?,
            results: list_after::<Token![->], _>(input)?,
            attrs: list_after::<keyword::attrs, _>(input)?,
            regions: list_after::<keyword::regions, _>(input)?,
            successors: list_after::<keyword::successors, _>(input)?,
            clauses: clauses(input)?,
            members,
        };
        if is_family {
            let content;
            braced!(content in input);
            family.members.extend(Punctuated::<Member, Token![;]>::parse_terminated(&content)?);
        } else {
            input.parse::<Token![;]>()?;
        }
        Ok(family)
    }
}

impl Parse for Member {
    fn parse(input: ParseStream) -> Result<Self> {
        let (docs, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![=]>()?;
        Ok(Self { docs, name, op_name: input.parse()?, clauses: clauses(input)? })
    }
}

/// Reads `thing` or `[thing]`.
fn maybe_variadic<T: Parse>(input: ParseStream) -> Result<(T, Arity)> {
    if !input.peek(token::Bracket) {
        return Ok((input.parse()?, Arity::One));
    }
    let content;
    bracketed!(content in input);
    Ok((content.parse()?, Arity::Variadic))
}

impl Parse for ValueGroup {
    fn parse(input: ParseStream) -> Result<Self> {
        let name = input.parse()?;
        let is_optional = input.parse::<Option<Token![?]>>()?.is_some();
        let rule = match input.parse::<Option<Token![=]>>()? {
            Some(_) => Rule::Equals,
            None => input.parse::<Token![:]>().map(|_| Rule::Within)?,
        };
        let (expr, arity) = maybe_variadic(input)?;
        Ok(Self {
            name,
            arity: if is_optional { Arity::Optional } else { arity },
            rule: rule(expr),
        })
    }
}

impl Parse for Part {
    fn parse(input: ParseStream) -> Result<Self> {
        maybe_variadic(input).map(|(name, arity)| Self { name, arity })
    }
}

impl Parse for Attr {
    fn parse(input: ParseStream) -> Result<Self> {
        let name: Ident = input.parse()?;
        let text_name = match input.parse::<Option<Token![as]>>()? {
            Some(_) => input.parse::<LitStr>()?.value(),
            None => name.to_string(),
        };
        input.parse::<Token![:]>()?;
        let written: Type = input.parse()?;
        let (codec, presence) = match (input.parse::<Option<Token![=]>>()?, last_segment(&written))
        {
            (Some(_), _) => (written, Presence::Default(input.parse()?)),
            (_, Some((head, Some(inner)))) if head == "Option" => {
                (inner.clone(), Presence::Optional)
            }
            (_, Some((head, None))) if head == "Flag" => (written, Presence::Flag),
            _ => (written, Presence::Required),
        };
        Ok(Self { name, text_name, codec, presence })
    }
}

/// The name of a type, and its first type argument.
fn last_segment(ty: &Type) -> Option<(&Ident, Option<&Type>)> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last()?;
    let argument = match &segment.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(GenericArgument::Type(argument)) => Some(argument),
            _ => None,
        },
        _ => None,
    };
    Some((&segment.ident, argument))
}
