//! The shapes of cooperative matrices that a device has.

use std::collections::HashMap;
use std::fmt;

use ash::khr;
use ash::vk::{self, ComponentTypeKHR as Component};
use rspirv::spirv::{CooperativeMatrixOperands as Flags, Op, Scope, Word};

use crate::error::{Error, Result};
use crate::instance::Instance;
use crate::module::Module;

/// `a * b + c` on cooperative matrices, as one subgroup computes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatrixProduct {
    /// The rows of `a`, of `c` and of the result.
    pub m: u32,
    /// The columns of `b`, of `c` and of the result.
    pub n: u32,
    /// The columns of `a` and the rows of `b`.
    pub k: u32,
    /// The elements of the left factor.
    pub a: MatrixElement,
    /// The elements of the right factor.
    pub b: MatrixElement,
    /// The elements of the addend.
    pub c: MatrixElement,
    /// The elements of the result.
    pub result: MatrixElement,
    /// Whether the addition saturates.
    pub saturates: bool,
}

/// A type of number in a [`MatrixProduct`], with its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatrixElement {
    /// An IEEE float.
    Float(u32),
    /// An integer with a sign.
    Signed(u32),
    /// An integer without one.
    Unsigned(u32),
}

/// The type of a matrix's elements in a module. An integer has a sign only in a product.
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
struct Product {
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

/// # Safety
///
/// The instance must have listed the device, which must have the extension for these matrices.
pub(crate) unsafe fn supported_products(
    instance: &Instance,
    device: vk::PhysicalDevice,
) -> Vec<MatrixProduct> {
    let extension = khr::cooperative_matrix::Instance::new(instance.loader(), instance);
    // SAFETY: the caller promises the device and the extension.
    let listed = unsafe { extension.get_physical_device_cooperative_matrix_properties(device) };
    let listed = listed.iter().flatten().filter(|it| it.scope == vk::ScopeKHR::SUBGROUP);
    listed.filter_map(listed_product).collect()
}

fn listed_product(listed: &vk::CooperativeMatrixPropertiesKHR) -> Option<MatrixProduct> {
    Some(MatrixProduct {
        m: listed.m_size,
        n: listed.n_size,
        k: listed.k_size,
        a: listed_element(listed.a_type)?,
        b: listed_element(listed.b_type)?,
        c: listed_element(listed.c_type)?,
        result: listed_element(listed.result_type)?,
        saturates: listed.saturating_accumulation == vk::TRUE,
    })
}

fn listed_element(component: Component) -> Option<MatrixElement> {
    Some(match component {
        Component::FLOAT16 => MatrixElement::Float(16),
        Component::FLOAT32 => MatrixElement::Float(32),
        Component::FLOAT64 => MatrixElement::Float(64),
        Component::SINT8 => MatrixElement::Signed(8),
        Component::SINT16 => MatrixElement::Signed(16),
        Component::SINT32 => MatrixElement::Signed(32),
        Component::UINT8 => MatrixElement::Unsigned(8),
        Component::UINT16 => MatrixElement::Unsigned(16),
        Component::UINT32 => MatrixElement::Unsigned(32),
        _ => return None,
    })
}

impl From<&MatrixProduct> for Product {
    fn from(&MatrixProduct { m, n, k, a, b, c, result, saturates }: &MatrixProduct) -> Self {
        let mut flags = Flags::empty();
        flags.set(Flags::SATURATING_ACCUMULATION_KHR, saturates);
        for (element, signed) in [a, b, c, result].into_iter().zip(SIGNED) {
            flags.set(signed, matches!(element, MatrixElement::Signed(_)));
        }
        let matrix = |(element, rows, columns, usage)| {
            let element = match element {
                MatrixElement::Float(bits) => Element::Float(bits),
                MatrixElement::Signed(bits) | MatrixElement::Unsigned(bits) => {
                    Element::Integer(bits)
                }
            };
            Matrix { element, scope: Scope::Subgroup as Word, rows, columns, usage }
        };
        let matrices = [(a, m, k, 0), (b, k, n, 1), (c, m, n, 2), (result, m, n, 2)].map(matrix);
        Self { matrices, flags }
    }
}

/// Checks each type of matrix in a module, and each product. A size that the host specializes is
/// left to the host.
pub(crate) fn check_matrices(module: &Module, supported: &[MatrixProduct]) -> Result<()> {
    let supported = &Vec::from_iter(supported.iter().map(Product::from));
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
