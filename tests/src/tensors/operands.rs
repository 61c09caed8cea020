//! Getting a tensor with the sizes and the type that an op needs.

use super::program::{Builder, SMALL};
use super::structured::Operand;
use super::types::{Dim, Element, Scalar, Tensor, list, tensor_type};

/// The most elements of a constant that lists them.
const MOST_LISTED: usize = 80;

impl Builder {
    pub fn any_tensor(&mut self) -> Tensor {
        if !self.rng.one_in(6)
            && let Some(known) = self.recent(|_| true)
        {
            return known;
        }
        let mut sizes = Vec::new();
        for _ in 0..self.rng.pick(&[0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4]) {
            sizes.push(self.size());
            if self.allow(&sizes).is_none() {
                sizes.pop();
            }
        }
        let element = self.element();
        self.argument(&sizes, element)
    }

    /// A tensor of some sizes, which is made from earlier ones if possible.
    pub fn sized(&mut self, sizes: &[usize]) -> Tensor {
        if !self.rng.one_in(4)
            && let Some(known) = self.recent(|it| it.sizes() == sizes)
        {
            return known;
        }
        let (element, volume) = (self.element(), sizes.iter().product::<usize>());
        let derived = match self.rng.below(8) {
            0 => self.recent(|it| it.volume() == volume).map(|it| self.reshape(&it, sizes)),
            1 => self.recent(|it| it.rank() == sizes.len()).map(|it| self.resize(&it, sizes)),
            2 => self.recent(|it| it.volume() > 0).map(|it| self.repeat(&it, sizes)),
            3 => Some(self.created(sizes, element)),
            _ => None,
        };
        derived.unwrap_or_else(|| self.argument(sizes, element))
    }

    pub fn operand(&mut self, sizes: &[usize], element: Element, bound: u64) -> Tensor {
        let tensor = self.sized(sizes);
        self.conform(&tensor, element, bound)
    }

    /// A tensor that can stand for another: it has that type, and is within that bound.
    pub fn like(&mut self, model: &Tensor) -> Tensor {
        let tensor = self.operand(&model.sizes(), model.element, model.bound);
        self.cast(&tensor, &model.shape)
    }

    /// The tensor itself if it has an element type and is within a bound, or else a copy that is.
    pub fn conform(&mut self, tensor: &Tensor, element: Element, bound: u64) -> Tensor {
        if tensor.element == element && tensor.bound <= bound {
            return tensor.clone();
        }
        let empty = self.empty(&tensor.sizes(), element);
        let (input, init) = (Operand::whole(tensor), Operand::whole(&empty));
        let mut results = self.generic(tensor.rank(), &[input], &[init], |b, args| {
            let converted = b.convert(&args[0], element);
            vec![b.tame(&converted, bound)]
        });
        results.remove(0)
    }

    pub fn cast(&mut self, tensor: &Tensor, shape: &[Dim]) -> Tensor {
        if tensor.shape == shape {
            return tensor.clone();
        }
        let op = format!("tensor.cast {} to", tensor.typed());
        self.tensor(&op, shape.to_vec(), tensor.element, tensor.bound)
    }

    /// Its elements must not be read.
    pub fn empty(&mut self, sizes: &[usize], element: Element) -> Tensor {
        let shape = self.dims(sizes);
        let op = format!("tensor.empty({}) :", self.dynamic_sizes(&shape));
        self.tensor(&op, shape, element, 0)
    }

    /// What a reduction starts from.
    pub fn initial(&mut self, sizes: &[usize], element: Element, bound: u64) -> Tensor {
        if self.rng.one_in(3) {
            return self.operand(sizes, element, bound);
        }
        let value = self.any_constant(element);
        self.fill(sizes, &value)
    }

    pub fn fill(&mut self, sizes: &[usize], value: &Scalar) -> Tensor {
        let element = value.element;
        let (op, shape) = if self.rng.one_in(4) {
            let shape = self.dims(sizes);
            let dynamic = Some(self.dynamic_sizes(&shape)).filter(|it| !it.is_empty());
            let dynamic = dynamic.map_or(String::new(), |sizes| format!("[{sizes}]"));
            (format!("tensor.splat {value}{dynamic} :"), shape)
        } else {
            let empty = self.empty(sizes, element);
            (
                format!("linalg.fill ins({value} : {element}) outs({}) ->", empty.typed()),
                empty.shape,
            )
        };
        self.tensor(&op, shape, element, value.bound)
    }

    pub fn dynamic_sizes(&mut self, shape: &[Dim]) -> String {
        list(shape.iter().filter(|dim| !dim.is_static).map(|dim| self.number(dim.size)))
    }

    /// A size as an op takes it that has both static and dynamic ones.
    pub fn mixed(&mut self, dim: Dim) -> String {
        if dim.is_static { dim.size.to_string() } else { self.number(dim.size) }
    }

    fn argument(&mut self, sizes: &[usize], element: Element) -> Tensor {
        let bound = SMALL.min(element.limit());
        let argument = Tensor { name: self.name(), shape: self.dims(sizes), element, bound };
        self.function.arguments.push(argument.clone());
        argument
    }

    /// A tensor that depends on no other.
    fn created(&mut self, sizes: &[usize], element: Element) -> Tensor {
        let volume: usize = sizes.iter().product();
        if (1..=MOST_LISTED).contains(&volume) && element != Element::I1 {
            let numbers = self.rng.integers(volume, -5..6);
            let bytes = numbers.into_iter().flat_map(|number| element.encode(number));
            let digits = String::from_iter(bytes.map(|byte| format!("{byte:02X}")));
            let op = format!("arith.constant dense<\"0x{digits}\"> :");
            return self.tensor(&op, sizes.iter().copied().map(Dim::fixed).collect(), element, 5);
        }
        let (shape, name) = (self.dims(sizes), self.name());
        let dynamic = self.dynamic_sizes(&shape);
        self.line(format_args!("{name} = tensor.generate {dynamic} {{"));
        let bound = self.region_of_indices(sizes, element);
        self.line(format_args!("}} : {}", tensor_type(&shape, element)));
        Tensor { name, shape, element, bound }
    }

    /// Writes a region that computes an element from its indices, and returns its bound.
    pub fn region_of_indices(&mut self, sizes: &[usize], element: Element) -> u64 {
        let index =
            |&size| Scalar { name: self.name(), element: Element::Index, bound: size as u64 };
        let indices = Vec::from_iter(sizes.iter().map(index));
        self.line(format_args!("^bb0({}):", list(indices.iter().map(|it| format!("{it}: index")))));
        self.region(|b| {
            let value = b.formula(&indices, element);
            b.line(format_args!("tensor.yield {value} : {element}"));
            value.bound
        })
    }

    /// Reads a tensor that isn't empty again and again, until it has filled some sizes.
    fn repeat(&mut self, tensor: &Tensor, sizes: &[usize]) -> Tensor {
        let mut map = Vec::new();
        for size in tensor.sizes() {
            let counter = self.rng.below(sizes.len() + 1);
            map.push(match sizes.get(counter) {
                Some(&trips) if trips == size => format!("d{counter}"),
                // MLIR's verifier compares the first and the last index only.
                Some(&trips) if trips > 0 => format!("d{counter} mod {size}"),
                _ => self.rng.below(size).to_string(),
            });
        }
        let input = Operand { tensor: tensor.clone(), map };
        let init = Operand::whole(&self.empty(sizes, tensor.element));
        self.generic(sizes.len(), &[input], &[init], |_, args| vec![args[0].clone()]).remove(0)
    }
}
