"""A recipe from the catalog as a model or a checked mesh. CadQuery loads only on a cache miss."""

from sogo_cad.geometry import Cache, checks
from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parts.part import Recipe
from sogo_cad.parts.thread.threaded import PartModel, to_mesh
from sogo_cad.problems import BuildError
from sogo_cad.readers.files import checksum


def model_of(recipe: Recipe) -> PartModel:
    edit = {"edit": recipe.edit} if recipe.edit else {}
    return recipe.model(*recipe.inputs, **edit)


def mesh_of(name: str, recipe: Recipe, cache: Cache) -> Mesh:
    if recipe.edit is None:
        return cache.mesh(inputs_of(recipe), lambda: _checked_mesh(name, recipe))
    try:  # The user's code may depend on anything, so it runs every time.
        return _checked_mesh(name, recipe)
    except BuildError as error:
        raise BuildError(f"{recipe.edit} breaks the {name}. {error}") from None


def inputs_of(recipe: Recipe) -> object:
    """What the mesh follows from. A file counts by its content, wherever it lies."""
    files = [*recipe.files, recipe.edit] if recipe.edit else recipe.files
    inputs = [value for value in recipe.inputs if value not in files]
    model = recipe.model.__module__, recipe.model.__name__
    return model, inputs, [checksum(path) for path in files], recipe.found and recipe.found()


def _checked_mesh(name: str, recipe: Recipe) -> Mesh:
    mesh = to_mesh(model_of(recipe))
    checks.check_closed(name, mesh, recipe.one_body)
    if recipe.check:
        recipe.check(name, mesh, recipe.inputs[0])
    return mesh
