//! The types that are tested, and their boundary values.

use std::fmt::{self, Display};

use gyre_tests::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bool,
    Signless,
    Signed,
    Unsigned,
    Float,
}

/// A scalar type, or a vector type.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub width: u32,
    pub lanes: usize,
}

impl Shape {
    /// A scalar and a vector for each width.
    pub fn all(kind: Kind) -> impl Iterator<Item = Self> {
        let widths: &[u32] = match kind {
            Kind::Bool => &[1],
            Kind::Float => &[16, 32, 64],
            _ => &[8, 16, 32, 64],
        };
        widths.iter().flat_map(move |&width| [1, 3].map(|lanes| Self { kind, width, lanes }))
    }

    pub fn scalar(self) -> Self {
        Self { lanes: 1, ..self }
    }

    pub fn bools(self) -> Self {
        Self { kind: Kind::Bool, width: 1, ..self }
    }

    pub fn signless(self) -> Self {
        Self { kind: Kind::Signless, ..self }
    }

    /// The bits that a lane has.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    pub fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    /// The bits of the values at which ops change their behaviour, and of an arbitrary one.
    pub fn boundaries(self) -> Vec<u64> {
        let (width, ones, sign) = (u64::from(self.width), self.mask(), 1 << (self.width - 1));
        match self.kind {
            Kind::Bool => vec![0, 1],
            Kind::Float => {
                let exponent_bits = [5, 8, 11][self.width.ilog2() as usize - 4];
                let infinity = sign - (sign >> exponent_bits);
                let (one, nan) = (infinity >> 1 & infinity, infinity | infinity >> 1);
                vec![0, sign, one, one + 1, sign | one, infinity, sign | infinity, nan]
            }
            _ => {
                let arbitrary = Rng::new(width).bits() & ones;
                vec![0, 1, 3, width - 1, width, sign - 1, sign, sign + 1, ones - 2, ones, arbitrary]
            }
        }
    }

    /// Every pair of boundary values.
    pub fn pairs(self) -> Vec<[u64; 2]> {
        let values = self.boundaries();
        values.iter().flat_map(|&x| values.iter().map(move |&y| [x, y])).collect()
    }

    /// The line that defines `%name` as the constant with some bits in each lane.
    pub fn constant(self, name: impl Display, lanes: impl IntoIterator<Item = u64>) -> String {
        let literal = |bits: u64| match self.kind {
            Kind::Bool => (bits & 1 == 1).to_string(),
            Kind::Signless | Kind::Signed => self.signed(bits).to_string(),
            Kind::Unsigned => (bits & self.mask()).to_string(),
            Kind::Float => format!("{bits:#X}"),
        };
        let literals = Vec::from_iter(lanes.into_iter().map(literal)).join(", ");
        match (self.kind, self.lanes) {
            (Kind::Bool, 1) => format!("%{name} = spirv.Constant {literals}\n"),
            (_, 1) => format!("%{name} = spirv.Constant {literals} : {self}\n"),
            _ => format!("%{name} = spirv.Constant dense<[{literals}]> : {self}\n"),
        }
    }

    /// The same with the same bits in all lanes.
    pub fn splat(self, name: impl Display, bits: u64) -> String {
        self.constant(name, vec![bits; self.lanes])
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = match self.kind {
            Kind::Bool | Kind::Signless => "i",
            Kind::Signed => "si",
            Kind::Unsigned => "ui",
            Kind::Float => "f",
        };
        match self.lanes {
            1 => write!(f, "{prefix}{}", self.width),
            lanes => write!(f, "vector<{lanes}x{}>", self.scalar()),
        }
    }
}
