"""Draws the rows in OpenGL as point sprites, back to front. The farther a row is, the smaller and paler."""

import weakref

import numpy as np
from OpenGL import GL
from OpenGL.GL import shaders
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from PySide6.QtGui import QOpenGLContext, QSurfaceFormat

from knn_gui.arrays import Floats
from knn_gui.ui.scatter.sprites import Sprites

SHARPNESS = 1.5  # of the sprites, which are drawn a little larger or smaller than they are
_VERTEX = """
uniform mat4 camera;
uniform float side, across, cue;
attribute vec4 marker;  // a place, and the number of a sprite
varying vec2 corner;
varying float opacity;
void main() {
    gl_Position = camera * vec4(marker.xyz, 1.0);
    float behind = clamp((gl_Position.w - camera[3][3]) * cue, -1.0, 1.0);
    gl_PointSize = side * (1.0 - 0.28 * behind);
    opacity = 1.0 - 0.55 * max(behind, 0.0);
    float line = floor((marker.w + 0.5) / across);
    corner = vec2(marker.w - line * across, line);
}
"""
_FRAGMENT = """
uniform sampler2D sheet;
uniform float across;
varying vec2 corner;
varying float opacity;
void main() { gl_FragColor = opacity * texture2D(sheet, (corner + gl_PointCoord) / across); }
"""


# All views share their OpenGL objects, which so outlive a view. The next one takes its program, buffer and texture.
_Equipment = tuple[shaders.ShaderProgram, int, int]
_spare: list[_Equipment] = []


class Markers(GLGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.ratio = 1.0  # device pixels per logical pixel
        self.cue = 0.0  # 1 over the depth at which a row looks farthest; 0 in a flat picture
        self._markers = np.empty((0, 4), np.float32)
        self._sprites: Sprites | None = None
        self._uploaded: tuple[Sprites, float] | None = None
        self._equipment: _Equipment | None = None
        blending = {GL.GL_BLEND: True, "glBlendFunc": (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)}
        self.setGLOptions({GL.GL_DEPTH_TEST: False, GL.GL_CULL_FACE: False, **blending})

    def place(self, sprites: Sprites, places: Floats) -> None:
        """`places` are those of the first rows of the sprites, and NaN for one that is out of view."""
        self._sprites = sprites
        markers = np.column_stack([places, sprites.sprite[: len(places)]]).astype(np.float32)
        is_outside = np.isnan(places[:, 0])
        self._markers = markers[~is_outside] if is_outside.any() else markers

    def paint(self) -> None:
        sprites, context = self._sprites, QOpenGLContext.currentContext()
        if sprites is None or not len(self._markers):
            return
        if self._equipment is None:
            self._equipment = _spare.pop() if _spare else (_program(context), GL.glGenBuffers(1), GL.glGenTextures(1))
            weakref.finalize(self, _spare.append, self._equipment)
        program, buffer, texture = self._equipment
        self.setupGLState()
        if not context.isOpenGLES():
            GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
            if context.format().profile() != QSurfaceFormat.OpenGLContextProfile.CoreProfile:
                GL.glEnable(GL.GL_POINT_SPRITE)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        if self._uploaded != (sprites, self.ratio):
            self._upload(sprites)
        camera = np.array(self.mvpMatrix().data(), np.float32)
        far_first = np.argsort(self._markers[:, :3] @ -camera[3:12:4])
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, self._markers.take(far_first, axis=0), GL.GL_STREAM_DRAW)
        slot = GL.glGetAttribLocation(program, "marker")
        GL.glVertexAttribPointer(slot, 4, GL.GL_FLOAT, False, 0, None)
        GL.glEnableVertexAttribArray(slot)
        with program as _:
            GL.glUniformMatrix4fv(GL.glGetUniformLocation(program, "camera"), 1, False, camera)
            GL.glUniform1f(GL.glGetUniformLocation(program, "side"), np.ceil(sprites.side * self.ratio))
            GL.glUniform1f(GL.glGetUniformLocation(program, "across"), sprites.across)
            GL.glUniform1f(GL.glGetUniformLocation(program, "cue"), self.cue)
            GL.glDrawArrays(GL.GL_POINTS, 0, len(far_first))
        GL.glDisableVertexAttribArray(slot)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, 0)

    def _upload(self, sprites: Sprites) -> None:
        sheet = sprites.sheet(self.ratio * SHARPNESS)
        size, pixels = (sheet.width(), sheet.height()), bytes(sheet.constBits())
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        for setting in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_LINEAR)
        for setting in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_CLAMP_TO_EDGE)
        self._uploaded = sprites, self.ratio


def _program(context: QOpenGLContext) -> shaders.ShaderProgram:
    vertex, fragment = _VERTEX, _FRAGMENT
    version = "#version 100\nprecision highp float;\n" if context.isOpenGLES() else "#version 120\n"
    if context.format().profile() == QSurfaceFormat.OpenGLContextProfile.CoreProfile:
        version = "#version 150\n"
        vertex = vertex.replace("attribute", "in").replace("varying", "out")
        fragment = fragment.replace("varying", "in").replace("texture2D", "texture").replace("gl_FragColor", "color")
        fragment = "out vec4 color;" + fragment
    return shaders.compileProgram(
        shaders.compileShader(version + vertex, GL.GL_VERTEX_SHADER),
        shaders.compileShader(version + fragment, GL.GL_FRAGMENT_SHADER),
        validate=False,
    )
