"""A scene as a PNG, drawn by VTK. Only the child process of pictures.py imports this."""

import io
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from vtkmodules import vtkRenderingOpenGL2  # noqa: F401 (registers the render windows)
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkFloatArray, vtkPoints, vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkFiltersCore import vtkPolyDataNormals
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkLight,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
)

BACKGROUND = (0.98, 0.98, 0.97)
TOWARDS_CAMERA = np.array([-0.3, -0.78, 0.55])
VIEW_ANGLE = 22.0
CREASE = 1.2  # mm: the width and depth of hollows that are shaded
SHADOW = 0.7  # by how much the deepest of them is darker
DARKEST, LIGHTEST = 0.38, 0.8  # black and white filament are drawn as greys, to show their form
FILL = 0.92  # of the frame
# Directions in the camera's frame, and strengths. The main light grazes, as for a coin.
LIGHTS = (((-0.6, 0.6, 0.7), 0.86), ((0.9, -0.1, 0.6), 0.18), ((0, 0, 1), 0.16))


def _mapper(vertices: Any, faces: Any) -> Any:
    points, cells, surface = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(numpy_to_vtk(vertices, deep=True))
    cells.SetData(3, numpy_to_vtkIdTypeArray(faces.astype(np.int64).ravel(), deep=True))
    surface.SetPoints(points)
    surface.SetPolys(cells)
    normals = vtkPolyDataNormals()
    normals.SetInputData(surface)
    normals.SetFeatureAngle(25)
    normals.ConsistencyOff()
    normals.Update()
    mapper = vtkPolyDataMapper()
    mapper.SetInputData(normals.GetOutput())
    return mapper


def _actor(mapper: Any, color: tuple[int, int, int], pose: Any) -> Any:
    actor, matrix = vtkActor(), vtkMatrix4x4()
    matrix.DeepCopy(pose.ravel().tolist())
    actor.SetMapper(mapper)
    actor.SetUserMatrix(matrix)
    look = actor.GetProperty()
    tint = np.array(color) / 255 * 0.92
    tint *= min(LIGHTEST / max(tint.mean(), 1e-3), 1)
    look.SetColor(*(tint + max(DARKEST - tint.max(), 0)))
    look.SetAmbient(0.25)
    look.SetSpecular(0.22)
    look.SetSpecularColor(1, 1, 1)
    look.SetSpecularPower(18)
    look.BackfaceCullingOn()
    return actor


def _aim(renderer: Any, points: Any, aspect: float) -> None:
    """Place the camera as close as it can be with every point in the frame."""
    back = TOWARDS_CAMERA / np.linalg.norm(TOWARDS_CAMERA)
    right = np.cross((0, 0, 1), back)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(back, right), back])
    seen = points @ axes.T
    slope = FILL * np.tan(np.radians(VIEW_ANGLE / 2)) * np.array([aspect, 1])
    # The frame's four sides, each pushed in until it touches.
    high = (seen[:, :2] + slope * seen[:, 2:]).max(axis=0)
    low = (seen[:, :2] - slope * seen[:, 2:]).min(axis=0)
    position = np.r_[(high + low) / 2, ((high - low) / 2 / slope).max()] @ axes
    camera = renderer.GetActiveCamera()
    camera.SetViewAngle(VIEW_ANGLE)
    camera.SetPosition(*position)
    camera.SetFocalPoint(*(position - 100 * back))
    camera.SetViewUp(0, 0, 1)
    renderer.ResetCameraClippingRange()


def _shade(window: Any, renderer: Any) -> Any:
    """Darker where a pixel lies a little deeper than those around it, so that engraving shows."""
    width, height = window.GetSize()
    buffer = vtkFloatArray()
    window.GetZbufferData(0, 0, width - 1, height - 1, buffer)
    stored = vtk_to_numpy(buffer).reshape(height, width)[::-2, ::2]
    near, far = renderer.GetActiveCamera().GetClippingRange()
    depth = near * far / (far - stored * (far - near))
    pixel = np.tan(np.radians(VIEW_ANGLE / 2)) * (near + far) * 2 / height  # in mm
    shade = np.ones_like(depth)
    padded = np.pad(depth, round(CREASE / pixel) + 1, "edge")
    margin = (len(padded) - len(depth)) // 2

    def shifted(down: int, right: int) -> Any:
        return padded[margin + down :, margin + right :][: depth.shape[0], : depth.shape[1]]

    # A spiral of directions and distances leaves no bands. A slope cancels out between two sides.
    samples = min(max(round(CREASE / pixel), 4), 24)
    for index in range(samples):
        reach, angle = max((index + 1) / samples * CREASE / pixel, 1), 2.4 * index
        down, right = round(reach * np.sin(angle)), round(reach * np.cos(angle))
        sunk = depth - (shifted(down, right) + shifted(-down, -right)) / 2
        sunk = np.clip(sunk / 0.4, -0.3, 1) * (np.abs(sunk) < 2 * CREASE)
        shade -= SHADOW / samples * sunk
    return np.where(stored < 1, shade, 1)


def draw(size: tuple[int, int], groups: list[Any]) -> bytes:
    """Each group is its vertices, its faces, its colour and its poses."""
    window, renderer = _window()
    renderer.RemoveAllViewProps()
    points = []
    for vertices, faces, color, poses in groups:
        mapper = _mapper(vertices, faces)
        for pose in poses:
            renderer.AddActor(_actor(mapper, color, pose))
            points.append(vertices[:: 1 + len(vertices) // 20000] @ pose[:3, :3].T + pose[:3, 3])
    _aim(renderer, np.concatenate(points), size[0] / size[1])
    # Twice the size and scaled down: smooth edges, whatever the driver can do.
    width, height = 2 * size[0], 2 * size[1]
    window.SetSize(width, height)
    window.Render()
    pixels = vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, 0, pixels, 0)
    rows = vtk_to_numpy(pixels).reshape(height, width, 3)[::-1]
    if (rows[::4, ::4] == rows[0, 0]).all():
        raise RuntimeError("OpenGL drew nothing")
    colors = np.asarray(Image.fromarray(rows).reduce(2)) * _shade(window, renderer)[:, :, None]
    png = io.BytesIO()
    Image.fromarray(colors.clip(0, 255).astype(np.uint8)).save(png, "PNG", compress_level=3)
    return png.getvalue()


@cache
def _window() -> tuple[Any, Any]:
    renderer, window = vtkRenderer(), vtkRenderWindow()
    renderer.SetBackground(*BACKGROUND)
    for direction, strength in LIGHTS:
        light = vtkLight()
        light.SetLightTypeToCameraLight()
        light.SetPosition(*direction)
        light.SetIntensity(strength)
        renderer.AddLight(light)
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.AddRenderer(renderer)
    return window, renderer


def warm_up() -> None:
    """Start the driver and compile the shaders while the parent is still making parts."""
    facing = np.array([(0, 0, 0), (1, 0, 0), (0, 0, 1)], np.float32)
    draw((8, 8), [(facing, np.array([(0, 1, 2)]), (9, 9, 9), [np.eye(4)])])
