//! Steps with matrix products and sliding windows.

use super::program::{Builder, SMALL};
use super::structured::{Operand, chosen};
use super::types::{Element, Tensor, list, typed_list};

/// A product may have this many terms for each element that a tensor may have.
const TERMS_PER_ELEMENT: usize = 12;

/// The rows or columns of a tiled product, and its terms. Some fill tiles exactly, and some don't.
const SIDES: [usize; 8] = [9, 12, 16, 16, 17, 32, 33, 68];
const LENGTHS: [usize; 7] = [28, 32, 32, 37, 48, 64, 530];
const MOST_IN_A_FACTOR: usize = 10_000;

/// A named op and the dimensions of its input, its window and its result: `n` is the batch, `c` and
/// `f` are channels, and `x` and `y` slide.
const WINDOWS: [[&str; 4]; 9] = [
    ["conv_1d_nwc_wcf", "nxc", "xcf", "nxf"],
    ["conv_1d_ncw_fcw", "ncx", "fcx", "nfx"],
    ["conv_2d_nhwc_hwcf", "nyxc", "yxcf", "nyxf"],
    ["conv_2d_nhwc_fhwc", "nyxc", "fyxc", "nyxf"],
    ["conv_2d_nchw_fchw", "ncyx", "fcyx", "nfyx"],
    ["depthwise_conv_2d_nhwc_hwc", "nyxc", "yxc", "nyxc"],
    ["depthwise_conv_2d_nhwc_hwcm", "nyxc", "yxcf", "nyxcf"],
    ["pooling_nhwc_max", "nyxc", "yx", "nyxc"],
    ["pooling_nchw_sum", "ncyx", "yx", "ncyx"],
];

impl Builder {
    /// Two factors and an init, with types and bounds that keep a sum of products exact.
    fn summands(&mut self, factors: [Tensor; 2], result: &[usize], length: usize) -> [Tensor; 3] {
        use Element::*;
        let length = length.max(1) as u64;
        let (narrow, mut wide) = match factors[0].element {
            I1 | Index => (I8, I32),
            I8 if self.rng.one_in(2) => (I8, I32),
            half @ (F16 | BF16) if !self.rng.one_in(4) => (half, F32),
            other => (other, other),
        };
        if wide.is_float() && wide.limit() / 2 < length {
            wide = F32;
        }
        let bound = if wide.wraps() { u64::MAX } else { (wide.limit() / 2 / length).isqrt() };
        let [x, y] = factors.map(|factor| self.conform(&factor, narrow, bound));
        let mut init = self.initial(result, wide, wide.limit() / 2);
        let sum = x.bound.max(1).saturating_mul(y.bound.max(1)).saturating_mul(length);
        init.bound = init.bound.saturating_add(sum).min(wide.limit());
        [x, y, init]
    }

    fn named(&mut self, op: &str, [x, y, init]: [Tensor; 3]) -> Vec<Tensor> {
        let op = format!("linalg.{op} ins({}) outs({}) ->", typed_list(&[x, y]), init.typed());
        vec![self.tensor(&op, init.shape, init.element, init.bound)]
    }

    fn allow_terms(&self, loops: &[usize]) -> Option<()> {
        (loops.iter().product::<usize>() <= self.most_elements * TERMS_PER_ELEMENT).then_some(())
    }

    /// A product with enough rows, columns and terms to be tiled, whatever the program's sizes.
    pub fn tiled_product(&mut self, _: Tensor) -> Option<Vec<Tensor>> {
        let (sizes, most_elements) = (self.sizes.clone(), self.most_elements);
        (self.sizes, self.most_elements) = (SIDES.to_vec(), most_elements.max(MOST_IN_A_FACTOR));
        let mut shape = vec![self.size(), self.rng.pick(&LENGTHS)];
        if self.rng.one_in(4) {
            shape.insert(0, 2);
        }
        let left = self.allow(&shape).map(|()| self.sized(&shape));
        let results = left.and_then(|left| self.product(left));
        (self.sizes, self.most_elements) = (sizes, most_elements);
        results
    }

    /// Each dimension of the first factor is summed, is its own, or is a batch.
    pub fn product(&mut self, left: Tensor) -> Option<Vec<Tensor>> {
        let (rank, mut loops) = (Some(left.rank()).filter(|&rank| rank > 0)?, left.sizes());
        let (mut right, mut result) = (Vec::new(), Vec::new());
        let summed = if self.rng.one_in(3) { self.rng.below(rank) } else { rank - 1 };
        let mut length = 1;
        for (dim, size) in loops.iter().enumerate() {
            if dim == summed || self.rng.one_in(10) {
                right.push(dim);
                length *= size;
            } else {
                result.push(dim);
                right.extend(Some(dim).filter(|_| dim == 0 && rank > 2 && self.rng.one_in(2)));
            }
        }
        if !self.rng.one_in(8) {
            loops.push(self.size());
            right.push(rank);
            result.push(rank);
        }
        for order in [&mut right, &mut result] {
            if self.rng.one_in(3) {
                *order = chosen(order, &self.permutation(order.len()));
            }
            self.allow(&chosen(&loops, order))?;
        }
        self.allow_terms(&loops)?;
        let factors = [left, self.sized(&chosen(&loops, &right))];
        let [x, y, init] = self.summands(factors, &chosen(&loops, &result), length);
        let operands =
            [Operand::whole(&x), Operand::along(&y, &right), Operand::along(&init, &result)];
        let op = match (&right[..], &result[..]) {
            _ if self.rng.one_in(5) => return Some(self.distances(&loops, operands, length)),
            ([0], []) => "dot".to_owned(),
            ([1], [0]) => "matvec".to_owned(),
            ([1, 2], [0, 2]) => "matmul".to_owned(),
            ([0, 2, 3], [0, 1, 3]) => "batch_matmul".to_owned(),
            _ => {
                let maps = operands.iter().map(|operand| operand.affine_map(loops.len()));
                format!("contract indexing_maps = [{}]", list(maps))
            }
        };
        Some(self.named(&op, [x, y, init]))
    }

    /// The loops of a product, with any term and any reduction.
    fn distances(&mut self, loops: &[usize], operands: [Operand; 3], length: usize) -> Vec<Tensor> {
        let [x, y, mut init] = operands;
        init.tensor = self.conform(&init.tensor, init.tensor.element, SMALL);
        self.generic(loops.len(), &[x, y], &[init], |b, args| {
            let term = b.formula(&args[..2], args[2].element);
            vec![b.accumulate(&args[2], &term, length)]
        })
    }

    /// A convolution or a pooling, often of a padded input.
    pub fn window(&mut self, given: Tensor) -> Option<Vec<Tensor>> {
        let [op, image, window, result] = self.rng.pick(&WINDOWS);
        let mut input = given;
        if input.rank() != image.len() {
            let size = |letter| match letter {
                'n' => self.rng.pick(&[1, 1, 2]),
                'c' => self.rng.pick(&[1, 3, 4, 4, 8, 11]),
                _ => 3 + self.rng.below(8),
            };
            let sizes = Vec::from_iter(image.chars().map(size));
            self.allow(&sizes)?;
            input = self.sized(&sizes);
        }
        if self.rng.one_in(2) {
            let border = Vec::from_iter(image.chars().map(|it| "xy".contains(it).into()));
            input = self.padded(&input, &border, &border);
        }
        let size_of = |letter| input.shape[image.find(letter).unwrap()].size;
        let filters = self.rng.pick(&[1, 2, 5, 9, 12, 20]);
        let (mut strides, mut dilations) = (Vec::new(), Vec::new());
        // The size of the window and of the result, along `y` and `x`.
        let mut slides = [[1, 1]; 2];
        for letter in image.chars().filter(|&it| "xy".contains(it)) {
            let [stride, dilation] = [(); 2].map(|()| self.rng.pick(&[1, 1, 1, 2]));
            let taps = self.rng.pick(&[1, 2, 3, 3, 3, 6]);
            let room = size_of(letter).checked_sub((taps - 1) * dilation + 1)?;
            slides[usize::from(letter == 'x')] = [taps, room / stride + 1];
            strides.push(stride);
            dilations.push(dilation);
        }
        let [window, result] = [(window, 0), (result, 1)].map(|(letters, which)| {
            let size = |letter| match letter {
                'y' => slides[0][which],
                'x' => slides[1][which],
                'f' => filters,
                _ => size_of(letter),
            };
            Vec::from_iter(letters.chars().map(size))
        });
        let channels = if op.starts_with("conv") { size_of('c') } else { 1 };
        let length = slides[0][0] * slides[1][0] * channels;
        self.allow(&window).and(self.allow(&result))?;
        self.allow_terms(&[&result[..], &[length]].concat())?;
        if input.volume() == 0 {
            return None;
        }
        let factors = [input.clone(), self.sized(&window)];
        let operands = self.summands(factors, &result, length);
        let attribute = |it: Vec<usize>| format!("dense<{it:?}> : tensor<{}xi64>", it.len());
        let (strides, dilations) = (attribute(strides), attribute(dilations));
        Some(
            self.named(&format!("{op} {{strides = {strides}, dilations = {dilations}}}"), operands),
        )
    }
}
