//! Printing the dialect's types.

use gyre_ir_core::print::Printer;
use gyre_ir_core::types::{DialectType, Extent};

use super::*;
use crate::enums::Enum;

fn after_comma(printer: &mut Printer, value: impl Enum) {
    printer.text(", ");
    value.print(printer);
}

fn element_and_stride(printer: &mut Printer, element: Type, stride: Option<u32>) {
    printer.ty(element);
    if let Some(stride) = stride {
        printer.display(format_args!(", stride={stride}"));
    }
    printer.text(">");
}

impl DialectType for PointerType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!spirv.ptr<");
        printer.ty(self.pointee);
        after_comma(printer, self.storage_class);
        printer.text(">");
    }
}

impl DialectType for ArrayType {
    fn print(&self, printer: &mut Printer) {
        printer.display(format_args!("!spirv.array<{} x ", self.len));
        element_and_stride(printer, self.element, self.stride);
    }
}

impl DialectType for RuntimeArrayType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!spirv.rtarray<");
        element_and_stride(printer, self.element, self.stride);
    }
}

impl DialectType for MatrixType {
    fn print(&self, printer: &mut Printer) {
        printer.display(format_args!("!spirv.matrix<{} x ", self.columns));
        printer.ty(self.column);
        printer.text(">");
    }
}

impl DialectType for CooperativeMatrixType {
    fn print(&self, printer: &mut Printer) {
        printer.display(format_args!("!spirv.coopmatrix<{}x{}x", self.rows, self.columns));
        printer.ty(self.element);
        after_comma(printer, self.scope);
        after_comma(printer, self.usage);
        printer.text(">");
    }

    fn element(&self) -> Option<Type> {
        Some(self.element)
    }

    fn shape(&self) -> Option<Shape> {
        Some([self.rows, self.columns].map(|size| Extent::Static(size.into())).into())
    }
}

impl DialectType for ImageType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!spirv.image<");
        printer.ty(self.element);
        after_comma(printer, self.dim);
        after_comma(printer, self.depth);
        after_comma(printer, self.arrayed);
        after_comma(printer, self.sampling);
        after_comma(printer, self.sampler_use);
        after_comma(printer, self.format);
        printer.text(">");
    }
}

impl DialectType for SampledImageType {
    fn print(&self, printer: &mut Printer) {
        printer.delimited("!spirv.sampled_image<", ">", [self.0], Printer::ty);
    }
}

impl DialectType for TensorArmType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!spirv.arm.tensor<");
        match &self.shape {
            Some(shape) => printer.shape(shape),
            None => printer.text("*x"),
        }
        printer.ty(self.element);
        printer.text(">");
    }

    fn element(&self) -> Option<Type> {
        Some(self.element)
    }

    fn shape(&self) -> Option<Shape> {
        self.shape.clone()
    }
}

impl DialectType for StructType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!spirv.struct<");
        if let Some(name) = self.name() {
            let cx = printer.context();
            let ty = cx.ty(Self::named(name));
            printer.name(name.as_str(cx));
            if !printer.is_inside_type(ty) {
                printer.text(", ");
                printer.inside_type(ty, |printer| struct_body(printer, self));
            }
        } else {
            struct_body(printer, self);
        }
        printer.text(">");
    }
}

fn struct_body(printer: &mut Printer, structure: &StructType) {
    printer.delimited("(", ")", structure.members(), member);
    for decoration in structure.decorations() {
        printer.delimited(", ", "", [decoration], decorated);
    }
}

fn member(printer: &mut Printer, Member { ty, offset, decorations }: &Member) {
    printer.ty(*ty);
    if offset.is_some() || !decorations.is_empty() {
        let between = if offset.is_some() && !decorations.is_empty() { ", " } else { "" };
        printer.delimited(" [", between, *offset, Printer::integer);
        printer.delimited("", "]", decorations, decorated);
    }
}

fn decorated(printer: &mut Printer, decorated: &Decorated) {
    decorated.decoration.print(printer);
    if let Some(value) = decorated.value {
        printer.text("=");
        printer.attr_without_type(value);
    }
}
