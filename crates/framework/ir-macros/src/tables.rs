//! The static rows that the parser, the printer and the verifier interpret.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Expr, Ident, Result};

use crate::declaration::{Arity, Attr, Clause, Family, Member, Part, Presence, Rule, ValueGroup};

/// An expression for the family's `Signature`.
pub fn signature(family: &Family) -> Result<TokenStream> {
    let values = |groups: &[ValueGroup]| -> Result<Vec<_>> {
        groups.iter().map(|group| value_def(family, group)).collect()
    };
    let (operands, results) = (values(&family.operands)?, values(&family.results)?);
    let attrs = family.attrs.iter().map(attr_def);
    let (regions, successors) =
        (family.regions.iter().map(part), family.successors.iter().map(part));
    let varying = |groups: &[ValueGroup]| groups.iter().filter(|g| g.arity != Arity::One).count();
    if varying(&family.results) > 1 {
        return Err(Error::new(family.name.span(), "only one group of results may vary in size"));
    }
    for parts in [&family.regions, &family.successors] {
        if let Some(part) = parts.iter().rev().skip(1).find(|part| part.arity != Arity::One) {
            return Err(Error::new(part.name.span(), "only the last group may vary in size"));
        }
    }
    let segmented = varying(&family.operands) > 1;
    let counts = [
        count(family.operands.iter().map(|group| group.arity)),
        count(family.results.iter().map(|group| group.arity)),
        count(family.regions.iter().map(|group| group.arity)),
        count(family.successors.iter().map(|group| group.arity)),
    ];
    let [operand_count, result_count, region_count, successor_count] = counts;
    Ok(quote! {
        ::gyre_ir_core::def::Signature {
            operands: &[#(#operands),*],
            results: &[#(#results),*],
            attrs: &[#(#attrs),*],
            regions: &[#(#regions),*],
            successors: &[#(#successors),*],
            segmented: #segmented,
            operand_count: #operand_count,
            result_count: #result_count,
            region_count: #region_count,
            successor_count: #successor_count,
        }
    })
}

/// An expression for the `Count` of some groups.
fn count(arities: impl Iterator<Item = Arity> + Clone) -> TokenStream {
    let with = |wanted| arities.clone().filter(|&arity| arity == wanted).count();
    let leading = arities.clone().take_while(|&arity| arity == Arity::One).count();
    let (least, optional) = (with(Arity::One), with(Arity::Optional));
    let most =
        if with(Arity::Variadic) > 0 { quote!(usize::MAX) } else { quote!(#least + #optional) };
    quote!(::gyre_ir_core::def::Count { least: #least, most: #most, leading: #leading })
}

/// An expression for a member's `OpDef`.
pub fn op_def(family: &Family, member: &Member) -> TokenStream {
    let (family_name, op_name) = (&family.name, &member.op_name);
    let clauses = family.clauses.iter().chain(&member.clauses).map(clause);
    quote!(::gyre_ir_core::def::OpDef::new(#op_name, #family_name::SIGNATURE) #(#clauses)*)
}

/// Callbacks take a typed view of the op, so each is wrapped in a closure that makes the view.
fn clause(Clause { method, arguments }: &Clause) -> TokenStream {
    let op = quote!(::gyre_ir_core::OpView::assume(op));
    let arguments = match (method.to_string().as_str(), &arguments[..]) {
        ("verify" | "verify_regions", [check]) => quote!(|ir, op| (#check)(ir, #op)),
        ("verify_symbols", [check]) => quote!(|ir, op, symbols| (#check)(ir, #op, symbols)),
        ("name_results", [name]) => quote!(|ir, op, index, out| (#name)(ir, #op, index, out)),
        ("syntax", [parse, print]) => quote!(#parse, |printer, op| (#print)(printer, #op)),
        _ => quote!(#(#arguments),*),
    };
    quote!(.#method(#arguments))
}

fn arity(arity: Arity) -> TokenStream {
    match arity {
        Arity::One => quote!(::gyre_ir_core::def::Arity::One),
        Arity::Optional => quote!(::gyre_ir_core::def::Arity::Optional),
        Arity::Variadic => quote!(::gyre_ir_core::def::Arity::Variadic),
    }
}

fn part(part: &Part) -> TokenStream {
    let (name, arity) = (part.name.to_string(), arity(part.arity));
    quote!(::gyre_ir_core::def::PartDef { name: #name, arity: #arity })
}

fn value_def(family: &Family, group: &ValueGroup) -> Result<TokenStream> {
    let rule = match &group.rule {
        Rule::Within(constraint) => quote!(Within(#constraint)),
        Rule::Equals(Expr::Call(call)) => {
            let source = call.args.first().and_then(|source| field(family, source));
            let message = "the argument must name an operand, a result or an attribute";
            let (source, derive) = (source.ok_or(Error::new_spanned(call, message))?, &call.func);
            quote!(Derived(#source, #derive))
        }
        Rule::Equals(other) => match field(family, other) {
            Some(source) => quote!(Same(#source)),
            None => quote!(Fixed(#other)),
        },
    };
    let (name, arity) = (group.name.to_string(), arity(group.arity));
    let rule = quote!(::gyre_ir_core::def::TypeRule::#rule);
    Ok(quote!(::gyre_ir_core::def::ValueDef { name: #name, arity: #arity, rule: #rule }))
}

/// The `Field` that an expression names.
fn field(family: &Family, expr: &Expr) -> Option<TokenStream> {
    let Expr::Path(path) = expr else { return None };
    let name: &Ident = path.path.get_ident()?;
    let find = |groups: &[ValueGroup]| groups.iter().position(|group| group.name == *name);
    let slot = family.attrs.iter().position(|attr| attr.name == *name).map(|slot| slot as u8);
    let field = (find(&family.operands).map(|group| quote!(Operand(#group))))
        .or(find(&family.results).map(|group| quote!(Result(#group))))
        .or(slot.map(|slot| quote!(Attr(::gyre_ir_core::Slot(#slot)))))?;
    Some(quote!(::gyre_ir_core::def::Field::#field))
}

fn attr_def(Attr { name, text_name, codec, presence }: &Attr) -> TokenStream {
    let presence = match presence {
        Presence::Required => quote!(Required),
        Presence::Optional | Presence::Flag => quote!(Optional),
        Presence::Default(value) => {
            quote!(Default(|cx| <#codec as ::gyre_ir_core::attrs::AttrCodec>::encode(cx, #value)))
        }
    };
    let (name, presence) = (name.to_string(), quote!(::gyre_ir_core::def::Presence::#presence));
    quote!(::gyre_ir_core::def::AttrDef::new::<#codec>(#text_name, #name, #presence))
}
