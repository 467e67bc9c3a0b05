#!/usr/bin/env python3
"""Draws a benchmark scene with Mesa llvmpipe and prints the least and the median milliseconds per frame.

usage: mesa_ref.py SCENE.glb WxH FRAMES [OUT.png [OTHER.png]]

With OTHER.png it also prints that picture's PSNR against its own, and the percentage of pixels more than 24 off.
LP_NUM_THREADS sets the rasterizer threads (0: the caller's alone), LP_NATIVE_VECTOR_WIDTH 256 or 512.
Needs numpy, pillow and moderngl, and Debian's libegl1 libegl-mesa0 libgl1-mesa-dri libegl-dev libgl-dev.
"""

import os
import sys
import time
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from glb import Json, Scene

VERTEX = """
uniform mat4 mvp; uniform vec3 light;
in vec3 POSITION; in vec3 NORMAL; in vec2 TEXCOORD_0; out float shade; out vec2 uv;
void main() {
    gl_Position = mvp * vec4(POSITION, 1);
    if (LIT) shade = 0.25 + 0.75 * max(dot(NORMAL, light), 0.0);
    if (TEXTURED) uv = TEXCOORD_0;
}"""
FRAGMENT = """
uniform sampler2D image; in float shade; in vec2 uv; out vec4 colour;
void main() {
    colour = TEXTURED ? texture(image, uv) : vec4(1);
    if (LIT) colour.rgb *= shade;
}"""


def upload(gl: Any, mesh: Json) -> tuple[Any, Any, Json]:
    head = f"#version 330\n#define LIT {mesh['lit']}\n#define TEXTURED {mesh['image'] is not None}\n"
    head = head.replace("True", "true").replace("False", "false")
    program = gl.program(head + VERTEX, head + FRAGMENT)
    inputs = [
        (gl.buffer(mesh[n].tobytes()), f"{mesh[n].shape[1]}f", n)
        for n in ("POSITION", "NORMAL", "TEXCOORD_0")
        if n in mesh and program.get(n, None) is not None
    ]
    texture = None
    if mesh["image"]:
        texture = gl.texture(mesh["image"].size, 4, mesh["image"].tobytes())
        if mesh["filters"][0] == moderngl.LINEAR_MIPMAP_LINEAR:
            texture.build_mipmaps()
        texture.filter = mesh["filters"]
    return gl.vertex_array(program, inputs, gl.buffer(mesh["index"].tobytes()), 2), texture, mesh


def compare(first: str, second: str) -> None:
    a, b = (np.asarray(Image.open(path).convert("RGB"), float) for path in (first, second))
    psnr = 10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-9))
    print(f"{psnr:.2f} {100 * np.mean(np.abs(a - b).max(axis=2) > 24):.4f}")


def main(path: str, dimensions: str, frames: str, out: str | None = None, other: str | None = None) -> None:
    os.environ.update(EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    width, height = map(int, dimensions.split("x"))
    size = width, height
    scene = Scene(path)
    gl: Any = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
    target = gl.simple_framebuffer(size)
    target.use()
    meshes = [upload(gl, m) for m in scene.meshes]
    camera = scene.projection(size[0] / size[1]) @ scene.view
    draws: list[Any] = [
        (*meshes[at], (camera @ model).T.astype("f4").tobytes(), tuple(model[:3, :3].T @ scene.light))
        for at, model in scene.draws
    ]
    times = []
    for _ in range(int(frames) + 2):  # the first two frames pay for the JIT
        start = time.perf_counter()
        target.depth_mask = True
        target.clear(0, 0, 0, 1)
        for array, texture, mesh, mvp, light in draws:
            gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE | (gl.BLEND if mesh["blend"] else 0))
            if mesh["blend"]:
                target.depth_mask = False
            if texture:
                texture.use()
            if mesh["lit"]:
                array.program["light"] = light
            array.program["mvp"].write(mvp)
            array.render()
        gl.finish()
        times.append(time.perf_counter() - start)
    if out:
        Image.frombytes("RGB", size, target.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(out, optimize=True)
    print(gl.info["GL_VERSION"], gl.info["GL_RENDERER"], file=sys.stderr)
    print(f"{min(times[2:]) * 1e3:.3f} {np.median(times[2:]) * 1e3:.3f}")
    if out and other:
        compare(out, other)


if __name__ == "__main__":
    main(*sys.argv[1:])
