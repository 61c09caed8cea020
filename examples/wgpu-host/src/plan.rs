//! Runs a function's plan, and prints the buffers that it takes and its results.

use std::fs;

use serde_json::Value as Json;

use crate::Result;
use crate::gpu::{Bound, Gpu};
use crate::values::{Call, Number, Value, list, position, text};

pub fn run(path: &str, function: &str, arguments: &[String]) -> Result {
    let reflection: Json = serde_json::from_slice(&fs::read(path)?)?;
    let plan = list(&reflection["plans"]).iter().find(|plan| plan["function"] == function);
    let plan = plan.ok_or_else(|| format!("{path} has no plan for {function}"))?;
    let gpu = Gpu::open()?;
    let mut call = Call::new(&gpu, plan, arguments)?;

    // The files of a source with several modules are named `STEM.MODULE.reflect.json`.
    let steps = list(&plan["steps"]);
    let first = steps.iter().find(|step| step["kind"] == "launch").ok_or("nothing is launched")?;
    let own = path.strip_suffix(".reflect.json").ok_or("expected a .reflect.json file")?;
    let stem = own.strip_suffix(&format!(".{}", text(&first["module"])?)).unwrap_or(own);

    if !list(&reflection["weights"]).is_empty() {
        let file = fs::read(format!("{stem}.weights"))?;
        list(&reflection["weights"]).iter().try_for_each(|it| call.add_weight(it, &file))?;
    }
    for step in steps {
        match text(&step["kind"])? {
            "launch" if step["binary"] == first["binary"] => launch(&gpu, &mut call, step, own)?,
            "launch" => {
                let other = format!("{stem}.{}", text(&step["module"])?);
                launch(&gpu, &mut call, step, &other)?;
            }
            "copy" => copy(&gpu, &mut call, step)?,
            "assert" if call.evaluate(&step["condition"])?.scalar()? == 1 => {}
            "assert" => return Err(text(&step["message"])?.into()),
            "free" => call.free(position(&step["scratch"])?),
            _ => return Err(format!("unknown step {step}").into()),
        }
    }

    for (parameter, value) in list(&plan["parameters"]).iter().zip(&call.parameters) {
        if let Value::Array(_) = value {
            println!("{} = {}", parameter["name"].as_str().unwrap_or("_"), show(&gpu, value)?);
        }
    }
    for (index, result) in list(&plan["results"]).iter().enumerate() {
        println!("result{index} = {}", show(&gpu, &call.evaluate(result)?)?);
    }
    Ok(())
}

fn show(gpu: &Gpu, value: &Value) -> Result<String> {
    let Value::Array(array) = value else { return Ok(value.scalar()?.to_string()) };
    let words = gpu.read(&array.buffer)?;
    let numbers = array.positions().into_iter().map(|at| array.number.show(words[at as usize]));
    Ok(format!("[{}]", Vec::from_iter(numbers).join(", ")))
}

fn copy(gpu: &Gpu, call: &mut Call, step: &Json) -> Result {
    let (source, target) = (call.evaluate(&step["source"])?, call.evaluate(&step["target"])?);
    let (source, target) = (source.array()?, target.array()?);
    let count = source.shape.iter().product();
    let [from, to, bytes] = [source.offset, target.offset, count].map(|words| 4 * words as u64);
    gpu.copy((&source.buffer, from), (&target.buffer, to), bytes);
    Ok(())
}

/// Runs a step with the binary whose files start with a stem.
fn launch(gpu: &Gpu, call: &mut Call, step: &Json, stem: &str) -> Result {
    let counts = call.integers(&step["grid"])?;
    let grid = [counts[0].try_into()?, counts[1].try_into()?, counts[2].try_into()?];
    if grid.contains(&0) {
        return Ok(());
    }
    let reflection: Json = serde_json::from_slice(&fs::read(format!("{stem}.reflect.json"))?)?;
    let entry = list(&reflection["entry_points"]).iter().find(|it| it["name"] == step["kernel"]);
    let entry = entry.ok_or("the binary lacks a kernel of the plan")?;
    if !list(&entry["push_constants"]).is_empty() || !list(&entry["spec_constants"]).is_empty() {
        return Err("this host sets no push constants and no specialization constants".into());
    }
    let arguments = list(&step["arguments"]).iter().map(|value| call.evaluate(value));
    let arguments = arguments.collect::<Result<Vec<_>>>()?;

    let mut buffers = Vec::new();
    for binding in list(&entry["bindings"]) {
        let at = position(&binding["argument"])?;
        Number::of(&entry["arguments"][at]["element"])?;
        let buffer = match &arguments[at] {
            Value::Array(array) => array.buffer.clone(),
            &Value::Scalar(number) => gpu.storage(&(number as u32).to_le_bytes()),
        };
        let mut size = None;
        if binding["gives_size"] == true {
            let bytes = 4 * arguments[at].array()?.shape.iter().product::<i64>() as u64;
            size = Some(bytes.try_into().map_err(|_| "WebGPU can't bind an empty buffer")?);
        }
        buffers.push(Bound { binding: place(binding)?, buffer, size });
    }
    let uniforms = &entry["uniforms"];
    if !uniforms.is_null() {
        let mut words = vec![0; position(&uniforms["bytes"])? / 4];
        for member in list(&uniforms["members"]) {
            let argument = &arguments[position(&member["argument"])?];
            words[position(&member["offset"])? / 4] = part(argument, member)? as u32;
        }
        let buffer = gpu.buffer(bytemuck::cast_slice(&words), wgpu::BufferUsages::UNIFORM);
        buffers.push(Bound { binding: place(uniforms)?, buffer, size: None });
    }
    gpu.launch(&fs::read(format!("{stem}.spv"))?, text(&step["kernel"])?, &buffers, grid);
    Ok(())
}

fn place(binding: &Json) -> Result<u32> {
    if binding["set"] != 0 {
        return Err("this host binds only set 0".into());
    }
    Ok(position(&binding["binding"])?.try_into()?)
}

/// The number of an argument that a member of the uniform buffer holds.
fn part(argument: &Value, member: &Json) -> Result<i64> {
    match text(&member["part"])? {
        "size" => Ok(argument.array()?.shape[position(&member["dim"])?]),
        "stride" => Ok(argument.array()?.strides[position(&member["dim"])?]),
        "offset" => Ok(argument.array()?.offset),
        _ => argument.scalar(),
    }
}
