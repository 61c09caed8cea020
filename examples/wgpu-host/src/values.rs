//! The values of one call of a plan. This host has only numbers of 32 bits and dense buffers.

use serde_json::Value as Json;

use crate::Result;
use crate::gpu::Gpu;

#[derive(Clone)]
pub enum Value {
    /// An integer, or the bits of a float.
    Scalar(i64),
    Buffer {
        buffer: wgpu::Buffer,
        shape: Vec<i64>,
    },
}

impl Value {
    pub fn scalar(&self) -> Result<i64> {
        match *self {
            Self::Scalar(number) => Ok(number),
            Self::Buffer { .. } => Err("expected a scalar".into()),
        }
    }

    pub fn shape(&self) -> &[i64] {
        match self {
            Self::Scalar(_) => &[],
            Self::Buffer { shape, .. } => shape,
        }
    }

    fn buffer(gpu: &Gpu, words: &[u32], shape: Vec<i64>) -> Result<Self> {
        if words.is_empty() {
            return Err("WebGPU can't bind an empty buffer".into());
        }
        Ok(Self::Buffer { buffer: gpu.storage(bytemuck::cast_slice(words)), shape })
    }
}

pub struct Call {
    pub parameters: Vec<Value>,
    scratch: Vec<Value>,
}

impl Call {
    /// Uploads the arguments, which are numbers or nested lists, and allocates the scratch buffers.
    pub fn new(gpu: &Gpu, plan: &Json, arguments: &[String]) -> Result<Self> {
        let parameters = list(&plan["parameters"]);
        if parameters.len() != arguments.len() {
            return Err(format!("the function takes {} arguments", parameters.len()).into());
        }
        let mut call = Self { parameters: Vec::new(), scratch: Vec::new() };
        for (parameter, text) in parameters.iter().zip(arguments) {
            call.parameters.push(argument(gpu, parameter, &serde_json::from_str(text)?)?);
        }
        for scratch in list(&plan["scratch"]) {
            Number::of(&scratch["element"])?;
            let shape = call.integers(&scratch["shape"])?;
            let zeros = vec![0; shape.iter().product::<i64>().try_into()?];
            call.scratch.push(Value::buffer(gpu, &zeros, shape)?);
        }
        Ok(call)
    }

    pub fn evaluate(&self, value: &Json) -> Result<Value> {
        let (kind, it) = value.as_object().and_then(|it| it.iter().next()).ok_or("no value")?;
        Ok(match kind.as_str() {
            "integer" | "float_bits" => Value::Scalar(it.as_i64().ok_or("too many bits")?),
            "parameter" => self.parameters[position(it)?].clone(),
            "scratch" => self.scratch[position(it)?].clone(),
            "size" => {
                let shape = self.parameters[position(&it["parameter"])?].shape();
                Value::Scalar(shape[position(&it["dim"])?])
            }
            "computed" => {
                let operands = self.integers(&it["operands"])?;
                let result = compute(text(&it["operator"])?, operands[0], operands[1]);
                Value::Scalar(result.ok_or_else(|| format!("can't compute {it}"))?)
            }
            _ => return Err(format!("unknown value {value}").into()),
        })
    }

    pub fn integers(&self, values: &Json) -> Result<Vec<i64>> {
        list(values).iter().map(|value| self.evaluate(value)?.scalar()).collect()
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
        "min_s" => lhs.min(rhs),
        "min_u" => left.min(right) as i64,
        "max_s" => lhs.max(rhs),
        "max_u" => left.max(right) as i64,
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
        return Err("this host has only dense buffers".into());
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
    Value::buffer(gpu, &words.collect::<Result<Vec<_>>>()?, shape)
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
