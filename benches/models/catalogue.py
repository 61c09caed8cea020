"""The programs on tensors that are timed beside XLA, as JAX code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax, nn

Shape = tuple[int, ...]
Function = Callable[..., Any]


@dataclass(frozen=True)
class Model:
    """A function, with the shapes and the element type of its arguments."""

    function: Function
    shapes: tuple[Shape, ...]
    dtype: type
    #: The trips of its loop, whose arithmetic XLA counts only once.
    trips: int
    #: How often it passes over its arguments.
    passes: int

    def inputs(self) -> list[np.ndarray]:
        """Seeded floats between -0.5 and 0.5, or integers between -128 and 127."""
        rng = np.random.default_rng(1)
        scale = 255 if np.issubdtype(self.dtype, np.integer) else 1
        numbers = (rng.random(shape, np.float32) - 0.5 for shape in self.shapes)
        return [(scale * array).astype(self.dtype) for array in numbers]

    def lower(self) -> jax.stages.Lowered:
        """The function in StableHLO."""
        arguments = [jax.ShapeDtypeStruct(shape, self.dtype) for shape in self.shapes]
        return jax.jit(self.function, keep_unused=True).lower(*arguments)


MODELS: dict[str, Model] = {}


def model(
    *shapes: Shape, dtype: type = np.float32, trips: int = 1, passes: int = 1
) -> Callable[[Function], Function]:
    """Adds a function to `MODELS`."""

    def add(function: Function) -> Function:
        MODELS[function.__name__] = Model(function, shapes, dtype, trips, passes)
        return function

    return add


def normalize(x: Array, axis: int | Shape = -1) -> Array:
    centred = x - x.mean(axis, keepdims=True)
    return centred * lax.rsqrt((centred * centred).mean(axis, keepdims=True) + 1e-5)


def convolve(x: Array, w: Array, layout: str = "NHWC", stride: int = 1, groups: int = 1) -> Array:
    dimensions = (layout, "HWIO" if layout == "NHWC" else "OIHW", layout)
    return lax.conv_general_dilated(
        x, w, (stride, stride), "SAME", dimension_numbers=dimensions, feature_group_count=groups
    )


def transformer(x: Array, qkv: Array, mix: Array, up: Array, down: Array) -> Array:
    """Layers with 12 heads, on sequences along the last dimension but one."""
    for layer in range(len(qkv)):
        q, k, v = jnp.moveaxis((x @ qkv[layer] * 0.1).reshape(*x.shape[:-1], 3, 12, -1), -3, 0)
        scores = jnp.einsum("...qhd,...khd->...hqk", q, k) * q.shape[-1] ** -0.5
        heads = jnp.einsum("...hqk,...khd->...qhd", nn.softmax(scores), v)
        x = normalize(x + heads.reshape(x.shape) @ mix[layer] * 0.1)
        x = normalize(x + nn.gelu(x @ up[layer] * 0.1) @ down[layer] * 0.1)
    return x


# Elementwise work and transposes.


@model((8192, 4096), (4096,))
def bias_gelu(x: Array, bias: Array) -> Array:
    return nn.gelu(4 * x + bias)


@model((4096, 4096), (4096, 4096))
def transpose_add(a: Array, b: Array) -> Array:
    return a.T + b


@model((30, 67, 115, 115))
def channels_last(x: Array) -> Array:
    return nn.relu(x.transpose(0, 2, 3, 1))


@model((8, 1024, 32, 128), (1024, 1, 64))
def rotary(x: Array, angle: Array) -> Array:
    low, high, cos, sin = x[..., :64], x[..., 64:], jnp.cos(angle), jnp.sin(angle)
    return jnp.concatenate([low * cos - high * sin, high * cos + low * sin], -1)


# Reductions.


@model((16384, 1024), (1024,), (1024,))
def layernorm(x: Array, scale: Array, bias: Array) -> Array:
    return normalize(x) * scale + bias


@model((4096, 8192))
def softmax(x: Array) -> Array:
    return nn.softmax(10 * x)


@model((16777216,))
def sum_of_squares(x: Array) -> Array:
    return (x * x).sum()


@model((32768, 768))
def column_moments(x: Array) -> tuple[Array, Array]:
    return (x + 1).mean(0), (x * x).mean(0)


@model((2000003, 10))
def short_rows(x: Array) -> Array:
    return nn.log_softmax(10 * x)


@model((4096, 8192))
def column_softmax(x: Array) -> Array:
    return nn.softmax(10 * x, 0)


@model((509, 50257))
def long_rows(x: Array) -> Array:
    return nn.log_softmax(10 * x)


@model((64, 96, 57, 57))
def batchnorm(x: Array) -> Array:
    return nn.relu(normalize(x, (0, 2, 3)))


@model((16, 64, 64, 32, 10))
def groupnorm(x: Array) -> Array:
    return nn.silu(normalize(x, (1, 2, 4)))


@model((512, 32000))
def argmax(x: Array) -> Array:
    return x.argmax(-1)


# Products.


@model((2048, 2048), (2048, 2048), (2048,))
def dense_f32(x: Array, weights: Array, bias: Array) -> Array:
    return nn.relu(x @ weights + bias)


@model((4096, 2048), (2048, 4096), dtype=np.float16)
def matmul_f16(a: Array, b: Array) -> Array:
    return jnp.matmul(a, b, preferred_element_type=jnp.float32)


@model((4096, 2048), (4096, 2048), dtype=np.int8)
def matmul_i8(a: Array, b: Array) -> Array:
    return jnp.matmul(a, b.T, preferred_element_type=jnp.int32)


@model((1, 2048), (8192, 2048), (8192, 2048), (2048, 8192))
def decode_mlp(x: Array, gate: Array, up: Array, down: Array) -> Array:
    return (nn.silu(x @ gate.T) * (x @ up.T)) @ down.T


@model((1531, 1003), (1003, 2051))
def odd_product(a: Array, b: Array) -> Array:
    return a @ b


@model((3000, 1000), (2500, 1000), dtype=np.float16)
def odd_halves(a: Array, b: Array) -> Array:
    return jnp.matmul(a, b.T, preferred_element_type=jnp.float32)


@model((2048, 1536), (3072, 1536))
def transposed(a: Array, b: Array) -> Array:
    return a @ b.T


@model((200000, 96))
def gram(x: Array) -> Array:
    return x.T @ x


@model((8192, 24), (24, 4096))
def short_sum(a: Array, b: Array) -> Array:
    return a @ b


@model((16, 4096), (4096, 11008))
def small_batch(x: Array, weights: Array) -> Array:
    return x @ weights


@model((30000, 12, 12), (30000, 12, 12))
def tiny_products(a: Array, b: Array) -> Array:
    return a @ b


# Windows.


@model((16, 56, 56, 64), (3, 3, 64, 64), (3, 3, 64, 64), (64,), (64,))
def residual_block(x: Array, first: Array, second: Array, scale: Array, bias: Array) -> Array:
    return nn.relu(x + convolve(nn.relu(convolve(x, first) * scale + bias), second))


@model((2048, 2048), trips=40, passes=40)
def heat(grid: Array) -> Array:
    def step(_: int, u: Array) -> Array:
        p = jnp.pad(u, 1)
        return 0.6 * u + 0.1 * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:])

    return jnp.asarray(lax.fori_loop(0, 40, step, grid))


@model((16, 128, 28, 28), (256, 128, 3, 3))
def channels_first(x: Array, weights: Array) -> Array:
    return nn.relu(convolve(x, weights, "NCHW"))


@model((16, 3, 224, 224), (64, 3, 7, 7))
def stem(x: Array, weights: Array) -> Array:
    y = nn.relu(convolve(x, weights, "NCHW", stride=2))
    return jnp.asarray(lax.reduce_window(y, -np.inf, lax.max, (1, 1, 3, 3), (1, 1, 2, 2), "SAME"))


@model((32, 56, 56, 96), (7, 7, 1, 96))
def depthwise(x: Array, weights: Array) -> Array:
    return convolve(x, weights, groups=96)


@model((32, 56, 56, 144), (3, 3, 1, 144), (144, 24))
def separable(x: Array, window: Array, mix: Array) -> Array:
    return nn.relu6(convolve(x, window, groups=144)) @ mix


# Chains.


@model((16, 1024, 64), (16, 1024, 64), (16, 1024, 64))
def attention(q: Array, k: Array, v: Array) -> Array:
    return nn.softmax(jnp.einsum("hqd,hkd->hqk", q, k)) @ v


@model((8192, 3), (8192,))
def gravity(position: Array, mass: Array) -> Array:
    apart = position[None, :, :] - position[:, None, :]
    inverse = lax.rsqrt((apart * apart).sum(-1) + 0.01)
    return (apart * ((mass + 1) * inverse * inverse * inverse)[:, :, None]).sum(1)


LAYERS = [(6, 384, 1152), (6, 384, 384), (6, 384, 1536), (6, 1536, 384)]


@model((128, 384), *LAYERS)
def encoder(x: Array, *weights: Array) -> Array:
    return transformer(x, *weights)


@model((8, 128, 384), *LAYERS)
def batched_encoder(x: Array, *weights: Array) -> Array:
    return transformer(x, *weights)


@model((784, 1024), (1024,), (1024, 10), (4096, 784), (4096, 10))
def gradient(first: Array, bias: Array, second: Array, x: Array, target: Array) -> Any:
    def loss(first: Array, bias: Array, second: Array) -> Array:
        logits = jnp.tanh(0.3 * x @ first + bias) @ second
        return (nn.log_softmax(logits) * target).sum()

    return jax.grad(loss, (0, 1, 2))(first, bias, second)


@model((50, 64, 512), (512, 512), trips=50)
def recurrent(xs: Array, weights: Array) -> Array:
    def step(state: Array, x: Array) -> tuple[Array, Array]:
        state = jnp.tanh(0.1 * state @ weights + x)
        return state, state

    return lax.scan(step, jnp.zeros(xs.shape[1:]), xs)[1]


@model((3000, 3000), (3000,), trips=20, passes=20)
def power_method(matrix: Array, start: Array) -> Array:
    def step(_: int, v: Array) -> Array:
        w = (matrix + 0.1) @ v
        return jnp.asarray(w / jnp.linalg.norm(w))

    return jnp.asarray(lax.fori_loop(0, 20, step, start))
