//! One method per declared part, and the struct that names an op's operands.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

use crate::declaration::{Arity, Attr, Family, Part, Presence, ValueGroup};

/// The accessors of a family.
pub fn methods(family: &Family) -> TokenStream {
    let operands = (0..family.operands.len()).map(|group| {
        let ValueGroup { name, arity, .. } = &family.operands[group];
        let ty = group_type(*arity, &quote!(::gyre_ir_core::Value), &quote!());
        let group = select_operands(&family.operands, group);
        getter(name, "operand", &ty, &quote!({ let values = self.0.operands(ir); #group }))
    });
    let results = family.results.iter().enumerate().map(|(group, def)| result(group, def));
    let attrs = family.attrs.iter().zip(0..).map(|(def, slot)| attr(def, slot));
    let regions = family.regions.iter().enumerate().map(|(index, def)| region(index, def));
    let successors = family.successors.iter().enumerate().map(|(index, def)| successor(index, def));
    operands.chain(results).chain(attrs).chain(regions).chain(successors).collect()
}

/// The struct of named operands, and an expression that fills it from `values`.
pub fn operands_struct(family: &Family, name: &Ident) -> (TokenStream, TokenStream) {
    let groups = family.operands.iter().enumerate().map(|(group, def)| {
        (def.name.clone(), def.arity, select_operands(&family.operands, group))
    });
    let edges = family.successors.iter().enumerate().filter(|(_, def)| def.arity == Arity::One);
    let edges = edges.map(|(edge, def)| {
        (args_name(def), Arity::Variadic, quote!(&values[self.0.edge_range(ir, #edge)]))
    });
    let (fields, initializers): (Vec<_>, Vec<_>) = groups
        .chain(edges)
        .map(|(name, arity, value)| {
            let (doc, ty) = (format!("For `{name}`."), group_type(arity, &quote!(V), &quote!('a)));
            (quote!(#[doc = #doc] pub #name: #ty), quote!(#name: #value))
        })
        .unzip();
    let doc = format!("The operands of [`{}`] or their replacements, by name.", family.name);
    let item = quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug)]
        pub struct #name<'a, V = ::gyre_ir_core::Value> {
            #(#fields,)*
            /// For every operand.
            pub all: &'a [V],
        }
    };
    (item, quote!(#name { #(#initializers,)* all: values }))
}

pub fn args_name(successor: &Part) -> Ident {
    format_ident!("{}_args", successor.name)
}

pub fn group_type(arity: Arity, item: &TokenStream, lifetime: &TokenStream) -> TokenStream {
    match arity {
        Arity::One => quote!(#item),
        Arity::Optional => quote!(::core::option::Option<#item>),
        Arity::Variadic => quote!(&#lifetime [#item]),
    }
}

fn select_operands(groups: &[ValueGroup], group: usize) -> TokenStream {
    let range = quote!(self.0.operand_range(ir, #group));
    match groups[group].arity {
        _ if groups[..=group].iter().all(|def| def.arity == Arity::One) => quote!(values[#group]),
        Arity::One => quote!(values[#range.start]),
        Arity::Optional => quote!(values[#range].first().copied()),
        Arity::Variadic => quote!(&values[#range]),
    }
}

fn getter(name: &Ident, what: &str, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let doc = format!("The {what} `{name}`.");
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn #name(self, ir: &::gyre_ir_core::Ir) -> #ty #body
    }
}

fn result(group: usize, def: &ValueGroup) -> TokenStream {
    let (value, all) = (quote!(::gyre_ir_core::Value), quote!(self.0.result_group(ir, #group)));
    let (ty, body) = match def.arity {
        Arity::One if group == 0 => (value, quote!(self.0.result(ir))),
        Arity::One => (value, quote!(#all.next().expect("the op has its results"))),
        Arity::Optional => (quote!(::core::option::Option<#value>), quote!(#all.next())),
        Arity::Variadic => (quote!(::gyre_ir_core::Values), all),
    };
    getter(&def.name, "result", &ty, &quote!({ #body }))
}

fn attr(Attr { name, text_name, codec, presence }: &Attr, slot: u8) -> TokenStream {
    let constant = format_ident!("{}", name.to_string().to_uppercase());
    let codec = quote!(<#codec as ::gyre_ir_core::attrs::AttrCodec>);
    let stored = quote!(self.0.attr(ir, Self::#constant));
    let decoded = quote!(#stored.and_then(|attr| #codec::decode(ir, attr)));
    let (value_type, encoded) = (quote!(#codec::Value), quote!(Some(#codec::encode(ir, value))));
    let (ty, get, set) = match presence {
        Presence::Required => {
            (value_type, quote!(#decoded.expect("the op has its attributes")), encoded)
        }
        Presence::Default(default) => {
            (value_type, quote!(match #decoded { Some(value) => value, None => #default }), encoded)
        }
        Presence::Optional => (
            quote!(::core::option::Option<#value_type>),
            decoded,
            quote!(value.map(|value| #codec::encode(ir, value))),
        ),
        Presence::Flag => (
            quote!(bool),
            quote!(#stored.is_some()),
            quote!(value.then_some(::gyre_ir_core::Attr::UNIT)),
        ),
    };
    let (getter, setter) =
        (getter(name, "attribute", &ty, &quote!({ #get })), format_ident!("set_{name}"));
    let (slot_doc, set_doc) = (format!("The slot of `{text_name}`."), format!("Sets `{name}`."));
    quote! {
        #[doc = #slot_doc]
        pub const #constant: ::gyre_ir_core::Slot = ::gyre_ir_core::Slot(#slot);

        #getter

        #[doc = #set_doc]
        #[inline]
        pub fn #setter(self, ir: &mut ::gyre_ir_core::Ir, value: #ty) {
            let attr = #set;
            ir.set_attr(self.0, Self::#constant, attr);
        }
    }
}

fn region(index: usize, def: &Part) -> TokenStream {
    let ty = group_type(def.arity, &quote!(::gyre_ir_core::Region), &quote!());
    let body = match def.arity {
        Arity::Variadic => quote!({ &self.0.regions(ir)[#index..] }),
        _ => quote!({ self.0.regions(ir)[#index] }),
    };
    getter(&def.name, "region", &ty, &body)
}

fn successor(index: usize, def: &Part) -> TokenStream {
    let (block, args) = (quote!(::gyre_ir_core::Block), quote!(&[::gyre_ir_core::Value]));
    if def.arity == Arity::Variadic {
        let ty = quote!(impl ::core::iter::ExactSizeIterator<Item = (#block, #args)>);
        return getter(
            &def.name,
            "successors",
            &ty,
            &quote!({ self.0.successors(ir).skip(#index) }),
        );
    }
    let target =
        getter(&def.name, "successor", &block, &quote!({ self.0.edges(ir)[#index].target }));
    let args =
        getter(&args_name(def), "operands", &args, &quote!({ self.0.edge_args(ir, #index) }));
    quote!(#target #args)
}
