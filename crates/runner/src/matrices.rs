//! The shapes of cooperative matrices that a device has.

use std::collections::HashMap;
use std::fmt;

use ash::khr;
use ash::vk::{self, ComponentTypeKHR as Component};
use rspirv::spirv::{CooperativeMatrixOperands as Flags, Op, Word};

use crate::error::{Error, Result};
use crate::instance::{Adapter, Instance};
use crate::module::Module;

/// The type of a matrix's elements. An integer has a sign only in a product.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Float(Word),
    Integer(Word),
}

#[derive(Clone, Copy, PartialEq)]
struct Matrix {
    element: Element,
    scope: Word,
    rows: Word,
    columns: Word,
    /// 0 for the left factor, 1 for the right one, and 2 for a sum.
    usage: Word,
}

/// `a * b + c`.
#[derive(PartialEq)]
pub(crate) struct Product {
    /// The factors, the addend and the result.
    matrices: [Matrix; 4],
    flags: Flags,
}

const SIGNED: [Flags; 4] = [
    Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
    Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
    Flags::MATRIX_C_SIGNED_COMPONENTS_KHR,
    Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
];

/// The adapter must have the extension for cooperative matrices.
pub(crate) fn supported_products(instance: &Instance, adapter: &Adapter) -> Vec<Product> {
    let extension = khr::cooperative_matrix::Instance::new(instance.loader(), instance);
    // SAFETY: `instance` listed the adapter, which has the extension.
    let listed =
        unsafe { extension.get_physical_device_cooperative_matrix_properties(adapter.handle) };
    listed.iter().flatten().filter_map(listed_product).collect()
}

fn listed_product(listed: &vk::CooperativeMatrixPropertiesKHR) -> Option<Product> {
    let (m, n, k) = (listed.m_size, listed.n_size, listed.k_size);
    let components = [listed.a_type, listed.b_type, listed.c_type, listed.result_type];
    let shapes = [(m, k, 0), (k, n, 1), (m, n, 2), (m, n, 2)];
    let mut flags = Flags::empty();
    flags.set(Flags::SATURATING_ACCUMULATION_KHR, listed.saturating_accumulation == vk::TRUE);
    let mut matrices = Vec::new();
    for ((component, (rows, columns, usage)), signed) in components.iter().zip(shapes).zip(SIGNED) {
        let (element, is_signed) = element(*component)?;
        flags.set(signed, is_signed);
        let scope = listed.scope.as_raw().cast_unsigned();
        matrices.push(Matrix { element, scope, rows, columns, usage });
    }
    Some(Product { matrices: matrices.try_into().ok()?, flags })
}

fn element(component: Component) -> Option<(Element, bool)> {
    Some(match component {
        Component::FLOAT16 => (Element::Float(16), false),
        Component::FLOAT32 => (Element::Float(32), false),
        Component::FLOAT64 => (Element::Float(64), false),
        Component::SINT8 | Component::UINT8 => (Element::Integer(8), component == Component::SINT8),
        Component::SINT16 => (Element::Integer(16), true),
        Component::UINT16 => (Element::Integer(16), false),
        Component::SINT32 => (Element::Integer(32), true),
        Component::UINT32 => (Element::Integer(32), false),
        _ => return None,
    })
}

/// Checks each type of matrix in a module, and each product. A size that the host specializes is
/// left to the host.
pub(crate) fn check_matrices(module: &Module, supported: &[Product]) -> Result<()> {
    let mut elements = HashMap::new();
    let mut constants = HashMap::new();
    // The types of matrices, and the values that have them.
    let mut matrices = HashMap::<Word, Matrix>::new();
    for instruction in &module.instructions {
        match (instruction.op, instruction.operands) {
            (Op::TypeFloat, &[id, width]) => _ = elements.insert(id, Element::Float(width)),
            (Op::TypeInt, &[id, width, _]) => _ = elements.insert(id, Element::Integer(width)),
            (Op::Constant, &[_, id, value]) => _ = constants.insert(id, value),
            (Op::TypeCooperativeMatrixKHR, &[id, element, scope, rows, columns, usage]) => {
                let numbers = [scope, rows, columns, usage].map(|id| constants.get(&id).copied());
                if let [Some(scope), Some(rows), Some(columns), Some(usage)] = numbers
                    && let Some(&element) = elements.get(&element)
                {
                    let matrix = Matrix { element, scope, rows, columns, usage };
                    if !supported.iter().any(|product| product.matrices.contains(&matrix)) {
                        return Err(unsupported(format_args!("a matrix of {matrix}"), supported));
                    }
                    matrices.insert(id, matrix);
                }
            }
            (Op::CooperativeMatrixMulAddKHR, &[ty, _, a, b, c, ref flags @ ..]) => {
                let flags = Flags::from_bits_retain(flags.first().copied().unwrap_or(0));
                if let [Some(a), Some(b), Some(c), Some(result)] =
                    [a, b, c, ty].map(|id| matrices.get(&id).copied())
                {
                    let product = Product { matrices: [a, b, c, result], flags };
                    if !supported.contains(&product) {
                        return Err(unsupported(format_args!("the product {product}"), supported));
                    }
                }
            }
            _ => {}
        }
        if let Some((ty, id)) = instruction.typed_result()
            && let Some(&matrix) = matrices.get(&ty)
        {
            matrices.insert(id, matrix);
        }
    }
    Ok(())
}

fn unsupported(wanted: fmt::Arguments, supported: &[Product]) -> Error {
    let mut available = Vec::from_iter(supported.iter().map(Product::to_string));
    available.dedup();
    Error::UnsupportedMatrix { wanted: wanted.to_string(), available }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, width) = match self.element {
            Element::Float(width) => ('f', width),
            Element::Integer(width) => ('i', width),
        };
        write!(f, "{}x{}x{letter}{width}", self.rows, self.columns)
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, _] = self.matrices;
        let sign = if self.flags.contains(SIGNED[0]) { "signed " } else { "" };
        write!(f, "{sign}{a} * {b} + {c}")
    }
}
