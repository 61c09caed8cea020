//! Steps that only move elements.

use super::program::{Builder, SMALL};
use super::structured::Operand;
use super::types::{Dim, Element, Scalar, Tensor, list, tensor_type, types_of};

/// A part of a tensor.
pub(super) struct Slice {
    /// `[offsets] [sizes] [strides]`.
    pub bounds: String,
    /// The shape of the part, which may lack dimensions of size one.
    pub shape: Vec<Dim>,
}

impl Builder {
    pub fn expand(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let split = self.rng.below(Some(input.rank()).filter(|rank| (1..5).contains(rank))?);
        let Dim { size, is_static } = input.shape[split];
        let inner = self.rng.pick(&Vec::from_iter((1..=64).filter(|it| size.is_multiple_of(*it))));
        let mut parts = [Dim { size: size / inner, is_static }, Dim::fixed(inner)];
        parts[1].is_static = is_static || self.rng.one_in(2);
        parts.rotate_left(self.rng.below(2));
        let mut shape = input.shape.clone();
        shape.splice(split..=split, parts);
        let sizes = list(shape.iter().map(|&dim| self.mixed(dim)));
        let groups = groups(shape.len(), split);
        let op = format!(
            "tensor.expand_shape {input} {groups:?} output_shape [{sizes}] : {} into",
            input.ty()
        );
        Some(vec![self.tensor(&op, shape, input.element, input.bound)])
    }

    pub fn collapse(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let joined = self.rng.below(input.rank().checked_sub(2)? + 1);
        let mut shape = input.shape.clone();
        let inner = shape.remove(joined + 1);
        shape[joined].size *= inner.size;
        shape[joined].is_static &= inner.is_static;
        let groups = groups(input.rank(), joined);
        let op = format!("tensor.collapse_shape {input} {groups:?} : {} into", input.ty());
        Some(vec![self.tensor(&op, shape, input.element, input.bound)])
    }

    pub fn reshape(&mut self, input: &Tensor, sizes: &[usize]) -> Tensor {
        let numbers = list(sizes.iter().map(|&size| self.number(size)));
        let op = format!("tensor.from_elements {numbers} :");
        let listed = self.tensor(&op, vec![Dim::fixed(sizes.len())], Element::Index, 0);
        let op = format!("tensor.reshape {input}({listed}) : ({}, {}) ->", input.ty(), listed.ty());
        let shape = self.dims(sizes);
        self.tensor(&op, shape, input.element, input.bound)
    }

    /// Cuts and pads a tensor to other sizes of its rank.
    pub fn resize(&mut self, input: &Tensor, sizes: &[usize]) -> Tensor {
        let common = Vec::from_iter(input.sizes().iter().zip(sizes).map(|(a, b)| *a.min(b)));
        if common.is_empty() || common.contains(&0) {
            let value = self.any_constant(input.element);
            return self.fill(sizes, &value);
        }
        let slice = self.slice_with_sizes(input, &common);
        let part = self.extract_slice(input, &slice);
        let missing = Vec::from_iter(sizes.iter().zip(&common).map(|(size, own)| size - own));
        let low = Vec::from_iter(missing.iter().map(|&it| self.rng.below(it + 1)));
        let high = Vec::from_iter(missing.iter().zip(&low).map(|(all, low)| all - low));
        self.padded(&part, &low, &high)
    }

    /// Its offsets may change with the counter of a loop.
    fn slice_with_sizes(&mut self, whole: &Tensor, sizes: &[usize]) -> Slice {
        let shape = self.dims(sizes);
        let (mut offsets, mut strides) = (Vec::new(), Vec::new());
        for (&size, room) in sizes.iter().zip(whole.sizes()) {
            let span = |stride| size.saturating_sub(1) * stride + 1;
            let stride = self.rng.pick(&[1, 1, 1, 2, 3]);
            let stride = if span(stride) <= room { stride } else { 1 };
            let places = room + 1 - span(stride);
            offsets.push(self.position(places));
            let stride = self.dims(&[stride])[0];
            strides.push(self.mixed(stride));
        }
        let sizes = list(shape.iter().map(|&dim| self.mixed(dim)));
        Slice { bounds: format!("[{}] [{sizes}] [{}]", list(offsets), list(strides)), shape }
    }

    /// A number or an `index` below a positive limit.
    fn position(&mut self, limit: usize) -> String {
        match self.function.counters.last().cloned() {
            Some(name) if self.rng.one_in(2) => {
                self.index_from(&Scalar { name, element: Element::Index, bound: SMALL }, limit)
            }
            _ => {
                let position = self.rng.below(limit);
                let position = self.dims(&[position])[0];
                self.mixed(position)
            }
        }
    }

    fn any_slice(&mut self, whole: &Tensor) -> Option<Slice> {
        if whole.rank() == 0 || whole.volume() == 0 {
            return None;
        }
        let size = |room: usize| match self.rng.below(16) {
            0 => 0,
            1..4 => 1,
            4..7 => self.size().min(room),
            7..10 => 1 + self.rng.below(room),
            _ => room,
        };
        let sizes = Vec::from_iter(whole.sizes().into_iter().map(size));
        let mut slice = self.slice_with_sizes(whole, &sizes);
        if self.rng.one_in(2) {
            slice.shape.retain(|&dim| dim != Dim::fixed(1));
        }
        Some(slice)
    }

    pub fn extract_slice(&mut self, whole: &Tensor, slice: &Slice) -> Tensor {
        let op = format!("tensor.extract_slice {whole}{} : {} to", slice.bounds, whole.ty());
        self.tensor(&op, slice.shape.clone(), whole.element, whole.bound)
    }

    pub fn slice(&mut self, whole: Tensor) -> Option<Vec<Tensor>> {
        let slice = self.any_slice(&whole)?;
        Some(vec![self.extract_slice(&whole, &slice)])
    }

    /// What is inserted may be computed from the same place, or from one that overlaps it.
    pub fn update_slice(&mut self, whole: Tensor) -> Option<Vec<Tensor>> {
        let (slice, element) = (self.any_slice(&whole)?, whole.element);
        let sizes = Vec::from_iter(slice.shape.iter().map(|dim| dim.size));
        let mut inputs = vec![self.sized(&sizes)];
        match self.rng.below(3) {
            0 => inputs.push(self.extract_slice(&whole, &slice)),
            1 if sizes.len() == whole.rank() => {
                let nearby = self.slice_with_sizes(&whole, &sizes);
                inputs.push(self.extract_slice(&whole, &nearby));
            }
            _ => {}
        }
        let part = match &inputs[..] {
            [only] => self.conform(only, element, u64::MAX),
            _ => self.combined(&inputs, element),
        };
        let part = self.cast(&part, &slice.shape);
        let op =
            format!("tensor.insert_slice {part} into {whole}{} : {} into", slice.bounds, part.ty());
        Some(vec![self.tensor(&op, whole.shape, element, whole.bound.max(part.bound))])
    }

    /// Some formula of tensors with the same sizes.
    pub fn combined(&mut self, tensors: &[Tensor], element: Element) -> Tensor {
        let inputs = Vec::from_iter(tensors.iter().map(Operand::whole));
        let init = Operand::whole(&self.empty(&tensors[0].sizes(), element));
        let body = |b: &mut Self, args: &[Scalar]| vec![b.formula(&args[..inputs.len()], element)];
        self.generic(tensors[0].rank(), &inputs, &[init], body).remove(0)
    }

    pub fn pad(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let rank = Some(input.rank()).filter(|&rank| rank > 0)?;
        let [low, high] =
            [(); 2].map(|()| Vec::from_iter((0..rank).map(|_| self.rng.pick(&[0, 0, 1, 2, 3]))));
        let sizes = (0..rank).map(|dim| low[dim] + input.shape[dim].size + high[dim]);
        self.allow(&Vec::from_iter(sizes))?;
        Some(vec![self.padded(&input, &low, &high)])
    }

    pub fn padded(&mut self, input: &Tensor, low: &[usize], high: &[usize]) -> Tensor {
        let (low, high, element) = (self.dims(low), self.dims(high), input.element);
        let mut padded = Tensor { name: self.name(), ..input.clone() };
        for (dim, (low, high)) in padded.shape.iter_mut().zip(low.iter().zip(&high)) {
            dim.size += low.size + high.size;
            dim.is_static &= low.is_static && high.is_static;
        }
        let [low, high] = [low, high].map(|side| list(side.iter().map(|&it| self.mixed(it))));
        let value = self.any_constant(element);
        self.line(format_args!("{padded} = tensor.pad {input} low[{low}] high[{high}] {{"));
        let bound = if self.rng.one_in(5) {
            self.region_of_indices(&padded.sizes(), element)
        } else {
            let indices = list((0..input.rank()).map(|_| format!("{}: index", self.name())));
            self.line(format_args!("^bb0({indices}): tensor.yield {value} : {element}"));
            value.bound
        };
        self.line(format_args!("}} : {} to {}", input.ty(), padded.ty()));
        Tensor { bound: bound.max(input.bound), ..padded }
    }

    pub fn concat(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let axis = self.rng.below(Some(first.rank()).filter(|&rank| rank > 0)?);
        let (mut inputs, mut shape) = (vec![first.clone()], first.shape.clone());
        for _ in 0..self.rng.pick(&[1, 1, 1, 2, 3, 7]) {
            let mut sizes = first.sizes();
            if self.rng.one_in(2) {
                sizes[axis] = self.size();
            }
            shape[axis].size += sizes[axis];
            self.allow(&Vec::from_iter(shape.iter().map(|dim| dim.size)))?;
            let input = self.operand(&sizes, first.element, u64::MAX);
            shape[axis].is_static &= input.shape[axis].is_static;
            inputs.push(input);
        }
        let bound = inputs.iter().map(|input| input.bound).max()?;
        let op =
            format!("tensor.concat dim({axis}) {} : ({}) ->", list(&inputs), types_of(&inputs));
        Some(vec![self.tensor(&op, shape, first.element, bound)])
    }

    /// Packs one dimension into tiles, and may unpack a tensor of that shape again.
    pub fn pack(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let rank = Some(input.rank()).filter(|&rank| rank > 0 && input.volume() > 0)?;
        let (tiled, tile) = (self.rng.below(rank), self.rng.pick(&[2, 3, 4, 8]));
        let (order, element) = (self.permutation(rank), input.element);
        let count =
            |&dim: &usize| input.shape[dim].size.div_ceil(if dim == tiled { tile } else { 1 });
        let sizes = Vec::from_iter(order.iter().map(count).chain([tile]));
        self.allow(&sizes)?;
        let mut dest = self.empty(&sizes, element);
        dest = self.cast(&dest, &[&dest.shape[..rank], &[Dim::fixed(tile)]].concat());
        let padding = self.any_constant(element);
        let tiling = format!(
            "outer_dims_perm = {order:?} inner_dims_pos = [{tiled}] inner_tiles = [{tile}]"
        );
        let op = format!(
            "linalg.pack {input} padding_value({padding} : {element}) {tiling} into {dest} : {} ->",
            input.ty()
        );
        let packed = self.tensor(&op, dest.shape, element, input.bound.max(padding.bound));
        if self.rng.one_in(2) {
            return Some(vec![packed]);
        }
        let changed = self.combined(std::slice::from_ref(&packed), element);
        let changed = self.cast(&changed, &packed.shape);
        let op = format!("linalg.unpack {changed} {tiling} into {input} : {} ->", changed.ty());
        Some(vec![self.tensor(&op, input.shape, element, changed.bound)])
    }

    pub fn extract(&mut self, tensor: &Tensor, indices: &[String]) -> Scalar {
        let op = format!("tensor.extract {tensor}[{}] : {}", list(indices), tensor.ty());
        self.scalar(op, tensor.element, tensor.bound)
    }

    fn any_point(&mut self, tensor: &Tensor) -> Vec<String> {
        let index = |size| match self.position(size) {
            name if name.starts_with('%') => name,
            number => self.number(number.parse().unwrap()),
        };
        tensor.sizes().into_iter().map(index).collect()
    }

    /// One element of a tensor, unless it has none.
    pub fn any_element(&mut self, tensor: &Tensor) -> Option<Scalar> {
        let point = (tensor.volume() > 0).then(|| self.any_point(tensor))?;
        Some(self.extract(tensor, &point))
    }

    /// The host reads an element, and makes a tensor with it.
    pub fn single_elements(&mut self, source: Tensor) -> Option<Vec<Tensor>> {
        let (read, other) = (self.any_element(&source)?, self.any_tensor());
        let element = other.element;
        let value = self.formula(&[read], element);
        Some(vec![match self.rng.below(3) {
            0 if other.volume() > 0 => {
                let point = list(self.any_point(&other));
                let op = format!("tensor.insert {value} into {other}[{point}] :");
                self.tensor(&op, other.shape, element, other.bound.max(value.bound))
            }
            1 if (1..40).contains(&other.volume()) => {
                let pair = [value, self.any_constant(element)];
                let elements = list((0..other.volume()).map(|_| &pair[self.rng.below(2)]));
                let op = format!("tensor.from_elements {elements} :");
                let shape = other.sizes().into_iter().map(Dim::fixed).collect();
                self.tensor(&op, shape, element, pair[0].bound.max(pair[1].bound))
            }
            _ => {
                let filled = self.fill(&other.sizes(), &value);
                self.combined(&[other, filled], element)
            }
        }])
    }

    /// Copies a tensor into a buffer, changes a view of that, and reads it before and after.
    pub fn through_memref(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let slice = self.any_slice(&input)?;
        let sizes = Vec::from_iter(slice.shape.iter().map(|dim| dim.size));
        if sizes.len() != input.rank() {
            return None;
        }
        let (element, ty) = (input.element, input.ty().replace("tensor", "memref"));
        let dynamic = self.dynamic_sizes(&input.shape);
        let buffer = self.define(format_args!("memref.alloc({dynamic}) : {ty}"));
        self.line(format_args!(
            "bufferization.materialize_in_destination {input} in writable {buffer} \
             : ({}, {ty}) -> ()",
            input.ty()
        ));
        let read = format!("bufferization.to_tensor {buffer} : {ty} to");
        let before = self.tensor(&read, input.shape.clone(), element, input.bound);

        let open = format!("{}{element}", "?x".repeat(sizes.len()));
        let strided =
            format!("memref<{open}, strided<[{}], offset: ?>>", list(vec!["?"; sizes.len()]));
        let whole = self.define(format_args!("memref.cast {buffer} : {ty} to {strided}"));
        let part = tensor_type(&slice.shape, element).replace("tensor", "memref");
        let part = strided.replace(&format!("memref<{open}"), part.trim_end_matches('>'));
        let view = self
            .define(format_args!("memref.subview {whole}{} : {strided} to {part}", slice.bounds));
        let map = Operand::whole(&input).affine_map(sizes.len());
        let iterators = list(vec!["\"parallel\""; sizes.len()]);
        self.line(format_args!(
            "linalg.generic {{indexing_maps = [{map}], iterator_types = [{iterators}]}} \
             outs({view} : {part}) {{"
        ));
        let yielded = self.body(std::slice::from_ref(&input), |b, args| {
            let constant = b.any_constant(element);
            vec![b.formula(&[args[0].clone(), constant], element)]
        });
        self.line("}");
        let after = self.tensor(&read, input.shape, element, input.bound.max(yielded[0].bound));
        self.line(format_args!("memref.dealloc {buffer} : {ty}"));
        Some(vec![before, after])
    }
}

/// The groups of a reshape in which one dimension is together with the next.
fn groups(rank: usize, first: usize) -> Vec<Vec<usize>> {
    let mut groups = Vec::from_iter((0..rank).map(|dim| vec![dim]));
    groups.splice(first..first + 2, [vec![first, first + 1]]);
    groups
}
