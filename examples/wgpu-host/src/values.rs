//! The values of one call of a plan. This host has only numbers of 32 bits.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::Result;
use crate::gpu::Gpu;

#[derive(Clone)]
pub enum Value {
    /// An integer, or the bits of a float.
    Scalar(i64),
    Array(Array),
}

#[derive(Clone)]
pub struct Array {
    pub buffer: wgpu::Buffer,
    pub number: Number,
    pub offset: i64,
    pub shape: Vec<i64>,
    pub strides: Vec<i64>,
}

impl Value {
    pub fn scalar(&self) -> Result<i64> {
        match *self {
            Self::Scalar(number) => Ok(number),
            Self::Array(_) => Err("expected a scalar".into()),
        }
    }

    pub fn array(&self) -> Result<&Array> {
        match self {
            Self::Scalar(_) => Err("expected a buffer".into()),
            Self::Array(array) => Ok(array),
        }
    }

    fn dense(gpu: &Gpu, bytes: &[u8], number: Number, shape: Vec<i64>) -> Self {
        let strides = (0..shape.len()).map(|dim| shape[dim + 1..].iter().product()).collect();
        Self::Array(Array { buffer: gpu.storage(bytes), number, offset: 0, shape, strides })
    }
}

impl Array {
    /// Where each element is in the buffer, row by row.
    pub fn positions(&self) -> Vec<i64> {
        let mut positions = vec![self.offset];
        for (&size, &stride) in self.shape.iter().zip(&self.strides) {
            let row = |start: i64| (0..size).map(move |index| start + index * stride);
            positions = positions.into_iter().flat_map(row).collect();
        }
        positions
    }
}

pub struct Call<'a> {
    gpu: &'a Gpu,
    plan: &'a Json,
    pub parameters: Vec<Value>,
    weights: HashMap<String, Value>,
    /// The buffers that have been used, and not freed.
    scratch: HashMap<usize, Value>,
}

impl<'a> Call<'a> {
    /// Uploads the arguments, which are numbers or nested lists.
    pub fn new(gpu: &'a Gpu, plan: &'a Json, arguments: &[String]) -> Result<Self> {
        let declared = list(&plan["parameters"]);
        if declared.len() != arguments.len() {
            return Err(format!("the function takes {} arguments", declared.len()).into());
        }
        let mut parameters = Vec::new();
        for (parameter, text) in declared.iter().zip(arguments) {
            parameters.push(argument(gpu, parameter, &serde_json::from_str(text)?)?);
        }
        Ok(Self { gpu, plan, parameters, weights: HashMap::new(), scratch: HashMap::new() })
    }

    /// Uploads one weight, from the bytes of the file of all.
    pub fn add_weight(&mut self, weight: &Json, file: &[u8]) -> Result {
        let (offset, length) = (position(&weight["offset"])?, position(&weight["bytes"])?);
        let bytes = file.get(offset..offset + length).ok_or("the weights are cut short")?;
        let shape = serde_json::from_value(weight["shape"].clone())?;
        let value = Value::dense(self.gpu, bytes, Number::of(&weight["element"])?, shape);
        self.weights.insert(text(&weight["name"])?.into(), value);
        Ok(())
    }

    pub fn free(&mut self, scratch: usize) {
        self.scratch.remove(&scratch);
    }

    pub fn evaluate(&mut self, value: &Json) -> Result<Value> {
        let (kind, it) = value.as_object().and_then(|it| it.iter().next()).ok_or("no value")?;
        Ok(match kind.as_str() {
            "integer" | "float_bits" => Value::Scalar(it.as_i64().ok_or("too many bits")?),
            "parameter" => self.parameters[position(it)?].clone(),
            "scratch" => self.scratch(position(it)?)?,
            "weight" => self.weights[text(it)?].clone(),
            "view" => Value::Array(Array {
                offset: self.evaluate(&it["offset"])?.scalar()?,
                shape: self.integers(&it["shape"])?,
                strides: self.integers(&it["strides"])?,
                ..self.evaluate(&it["buffer"])?.array()?.clone()
            }),
            "size" => {
                let array = self.parameters[position(&it["parameter"])?].array()?;
                Value::Scalar(array.shape[position(&it["dim"])?])
            }
            "computed" => {
                let operands = self.integers(&it["operands"])?;
                let result = compute(text(&it["operator"])?, operands[0], operands[1]);
                Value::Scalar(result.ok_or_else(|| format!("can't compute {it}"))?)
            }
            "select" => {
                let chosen = if self.evaluate(&it[0])?.scalar()? == 1 { 1 } else { 2 };
                self.evaluate(&it[chosen])?
            }
            _ => return Err(format!("unknown value {value}").into()),
        })
    }

    pub fn integers(&mut self, values: &Json) -> Result<Vec<i64>> {
        list(values).iter().map(|value| self.evaluate(value)?.scalar()).collect()
    }

    /// Allocates a buffer at its first use.
    fn scratch(&mut self, index: usize) -> Result<Value> {
        if !self.scratch.contains_key(&index) {
            let scratch = &self.plan["scratch"][index];
            let shape = self.integers(&scratch["shape"])?;
            let zeros = vec![0; (4 * shape.iter().product::<i64>()).try_into()?];
            let value = Value::dense(self.gpu, &zeros, Number::of(&scratch["element"])?, shape);
            self.scratch.insert(index, value);
        }
        Ok(self.scratch[&index].clone())
    }
}

fn compute(operator: &str, lhs: i64, rhs: i64) -> Option<i64> {
    let (left, right) = (lhs as u64, rhs as u64);
    let is_inexact = lhs.checked_rem(rhs).is_some_and(|rest| rest != 0);
    let is_negative = (lhs < 0) != (rhs < 0);
    Some(match operator {
        "add" => lhs.wrapping_add(rhs),
        "sub" => lhs.wrapping_sub(rhs),
        "mul" => lhs.wrapping_mul(rhs),
        "div_s" => lhs.checked_div(rhs)?,
        "div_u" => left.checked_div(right)? as i64,
        "ceil_div_s" => lhs.checked_div(rhs)? + i64::from(is_inexact && !is_negative),
        "ceil_div_u" if right != 0 => left.div_ceil(right) as i64,
        "floor_div_s" => lhs.checked_div(rhs)? - i64::from(is_inexact && is_negative),
        "rem_s" => lhs.checked_rem(rhs)?,
        "rem_u" => left.checked_rem(right)? as i64,
        "min_s" => lhs.min(rhs),
        "min_u" => left.min(right) as i64,
        "max_s" => lhs.max(rhs),
        "max_u" => left.max(right) as i64,
        "and" => lhs & rhs,
        "or" => lhs | rhs,
        "xor" => lhs ^ rhs,
        "shl" => lhs.checked_shl(rhs.try_into().ok()?)?,
        "shr_s" => lhs.checked_shr(rhs.try_into().ok()?)?,
        "shr_u" => left.checked_shr(rhs.try_into().ok()?)? as i64,
        "eq" => (lhs == rhs).into(),
        "less_s" => (lhs < rhs).into(),
        "less_u" => (left < right).into(),
        "truncate" => lhs << (64 - rhs) >> (64 - rhs),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub enum Number {
    Float,
    Integer,
}

impl Number {
    pub fn of(element: &Json) -> Result<Self> {
        let is_scalar = list(&element["lanes"]).is_empty() && element["is_complex"] == false;
        match text(&element["number"])? {
            "f32" if is_scalar => Ok(Self::Float),
            "i32" | "index" if is_scalar => Ok(Self::Integer),
            _ => Err(format!("this host has no element {element}").into()),
        }
    }

    fn parse(self, number: &Json) -> Result<i32> {
        match self {
            Self::Float => {
                Ok((number.as_f64().ok_or("expected a number")? as f32).to_bits() as i32)
            }
            Self::Integer => Ok(number.as_i64().ok_or("expected an integer")?.try_into()?),
        }
    }

    pub fn show(self, word: u32) -> String {
        match self {
            Self::Float => format!("{:?}", f32::from_bits(word)),
            Self::Integer => (word as i32).to_string(),
        }
    }
}

fn argument(gpu: &Gpu, parameter: &Json, given: &Json) -> Result<Value> {
    let (number, layout) = (Number::of(&parameter["element"])?, &parameter["layout"]);
    if layout.is_null() {
        return Ok(Value::Scalar(number.parse(given)?.into()));
    }
    if !layout["strides"].is_null() {
        return Err("this host takes only dense buffers".into());
    }
    let mut shape = Vec::new();
    let mut items = vec![given];
    for stated in list(&layout["shape"]) {
        let size = items.first().map_or(0, |row| list(row).len());
        if items.iter().any(|row| list(row).len() != size) || !stated.is_null() && stated != size {
            return Err(format!("{given} doesn't have the shape {}", layout["shape"]).into());
        }
        shape.push(size as i64);
        items = items.into_iter().flat_map(list).collect();
    }
    let words = items.into_iter().map(|item| Ok(number.parse(item)? as u32));
    let words = words.collect::<Result<Vec<_>>>()?;
    Ok(Value::dense(gpu, bytemuck::cast_slice(&words), number, shape))
}

pub fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub fn position(json: &Json) -> Result<usize> {
    Ok(json.as_u64().ok_or("expected a position")?.try_into()?)
}

pub fn text(json: &Json) -> Result<&str> {
    Ok(json.as_str().ok_or("expected a string")?)
}
