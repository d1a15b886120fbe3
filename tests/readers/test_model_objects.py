"""Files that hold more than one model."""

import messy
import numpy as np
import pytest
from manifold3d import Manifold
from model_files import bounds, item, project, surface_in
from remixing import binary_stl, mesh_object, model_xml, obj, said, three_mf

from sogo_cad.problems import InputError
from sogo_cad.readers.surface import combined

CUBES = {"pawn.stl": messy.cube(10), "Queen": messy.cube(20), "Board": messy.cube(90)}
PLATES = project(
    CUBES,
    [item(3, 400), item(1, 100), item(2, 150), item(1, 50)],
    [[(1, 0), (1, 1), (2, 0)], [(3, 0)]],
)


def size(surface):
    return np.ptp(surface.vertices, axis=0).tolist()


def test_a_project_gives_the_largest_model_of_its_first_plate_and_names_the_others():
    surface = surface_in("a.3mf", PLATES)
    assert size(surface) == [20, 20, 20]
    assert surface.notes == (
        'Took object 2 "Queen" (20 x 20 x 20 mm, plate 1). The file also holds '
        '1 "pawn.stl" (10 x 10 x 10 mm, plate 1, 2 copies), 3 "Board" (90 x 90 x 90 mm, plate 2). '
        'To choose, set tokens.shapes.object to a number or a name, or to "all".',
    )


@pytest.mark.parametrize(
    ("name", "width"), [("1", 10), ("pawn", 10), (" board", 90), ("3", 90), ("All", 400)]
)
def test_object_chooses_by_number_or_name(name, width):
    assert size(surface_in("a.3mf", PLATES, object_name=name))[0] == width


@pytest.mark.parametrize("name", ["king", "0", "4"])
def test_an_unknown_object_is_refused_with_those_that_exist(name):
    with pytest.raises(InputError, match=f'no object "{name}". It holds: 1 "pawn.stl".* 3 "Board"'):
        surface_in("a.3mf", PLATES, object_name=name)


def test_copies_count_once_even_if_together_they_are_over_the_limit():
    ball = messy.ball(sides=200)  # 20,000 triangles
    data = project({"ball": ball}, [item(1, 30 * (n % 20), 30 * (n // 20)) for n in range(260)])
    surface = surface_in("a.3mf", data)
    assert len(surface.faces) == len(ball.faces)
    assert "one of 260 copies" in said(surface.notes)


def test_copies_that_are_saved_as_objects_of_their_own_count_once_unless_they_are_scaled():
    twins = {"a": messy.cube(), "a (1)": messy.cube()}
    assert "one of 2 copies" in said(
        surface_in("a.3mf", project(twins, [item(1), item(2, 50)])).notes
    )
    stretched = item(2, 50).replace('transform="1', 'transform="3')
    assert size(surface_in("a.3mf", project(twins, [item(1), stretched]))) == [30, 10, 10]


def test_an_object_that_is_set_not_to_print_is_taken_only_by_name():
    data = project(CUBES, [item(1), item(2, 3, more='printable="0"')])
    assert size(surface_in("a.3mf", data))[0] == 10
    assert size(surface_in("a.3mf", data, object_name="all"))[0] == 10
    assert size(surface_in("a.3mf", data, object_name="queen"))[0] == 20


def test_objects_that_touch_or_are_stacked_are_one_model_whose_parts_can_be_chosen():
    data = project(CUBES, [item(2), item(1, 15), item(1, z=16), item(1, 100)])
    assert bounds(surface_in("a.3mf", data)) == [-10, -10, -10, 20, 10, 21]
    assert size(surface_in("a.3mf", data, object_name="queen")) == [20, 20, 20]


def test_objects_that_lie_side_by_side_at_an_angle_are_separate():
    bar = messy.surface(Manifold.cube((60, 4, 4), True).rotate((0, 0, 45)))
    surface = surface_in("a.3mf", project({"bar": bar}, [item(1), item(1, 10)]))
    assert len(surface.faces) == 12


@pytest.mark.parametrize(("value", "width"), [("True", 10), ("False", 20)])
def test_a_support_blocker_from_cura_is_left_out(value, width):
    setting = f'<metadata name="cura:anti_overhang_mesh">{value}</metadata>'
    blocker = mesh_object(CUBES["Queen"], 2).replace(
        ">", f"><metadatagroup>{setting}</metadatagroup>", 1
    )
    data = three_mf(model_xml(mesh_object(CUBES["pawn.stl"]) + blocker, item(1) + item(2)))
    assert size(surface_in("a.3mf", data))[0] == width


def test_a_mesh_of_type_surface_is_a_model_and_a_support_is_not():
    def typed(kind):
        return three_mf(model_xml(mesh_object(CUBES["Queen"]).replace(">", f' type="{kind}">', 1)))

    assert size(surface_in("a.3mf", typed("surface"))) == [20, 20, 20]
    with pytest.raises(InputError, match="only supports"):
        surface_in("a.3mf", typed("support"))


def test_3mf_elements_are_read_in_any_spelling_and_not_from_comments():
    ball = messy.ball(sides=16)
    text = mesh_object(ball)
    vertices = text[text.index("<vertex ") : text.index("</vertices>")]
    text = text.replace("<vertices>", f"<vertices><!-- {vertices} -->")
    a, b, c = ball.faces[40]
    old, new = f'v1="{a}" v2="{b}" v3="{c}"/>', f"v3='{c}' v1='{a}' v2='{b}'></triangle>"
    assert old in text
    surface = surface_in("a.3mf", three_mf(model_xml(text.replace(old, new))))
    assert np.array_equal(surface.vertices[surface.faces], ball.vertices[ball.faces])


@pytest.mark.parametrize("keyword", ["o", "g"])
def test_object_chooses_among_the_named_parts_of_an_obj(keyword):
    small, large = CUBES["pawn.stl"], CUBES["Queen"]
    text = f"{keyword} small\n" + obj(small.vertices, small.faces)
    text += f"{keyword} large one\n" + obj(large.vertices, large.faces, first=9)
    assert len(surface_in("a.obj", text).faces) == 24
    assert size(surface_in("a.obj", text, object_name="small")) == [10, 10, 10]
    assert size(surface_in("a.obj", text, object_name="Large one")) == [20, 20, 20]


def test_object_counts_the_separate_pieces_of_an_stl_from_the_left():
    data = binary_stl(
        combined([messy.cube(20, (50, 0, 0)), messy.cube(), messy.cube(4, (0, 0, 6))])
    )
    assert size(surface_in("a.stl", data)) == [65, 20, 20]
    assert size(surface_in("a.stl", data, object_name="1")) == [10, 10, 13]
    assert size(surface_in("a.stl", data, object_name="2")) == [20, 20, 20]
