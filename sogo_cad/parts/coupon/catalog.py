"""The test coupon, whose pieces are checked like the parts that they stand for."""

from sogo_cad.geometry import checks
from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parts.board.catalog import pole_recipe
from sogo_cad.parts.case import snap
from sogo_cad.parts.case.printing import fine_zone
from sogo_cad.parts.coupon import model
from sogo_cad.parts.coupon.dimensions import FOOT_HEIGHT, CouponDimensions
from sogo_cad.parts.part import Part, Recipe
from sogo_cad.parts.pole.checks import check_cores, check_poles, check_sockets
from sogo_cad.parts.pole.joint import Joint
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.sections import Sections
from sogo_cad.parts.token.checks import check_bore


def parts(design: Sections) -> list[Part]:
    """Each piece prints with the settings of the part that it stands for."""
    size, settings = design.dimensions.coupon, design.printing

    def piece(name: str, recipe: Recipe, zone: Zone) -> Part:
        return Part(
            f"coupon-{name}",
            recipe,
            group="coupon",
            plate="coupon",
            title="Test coupon",
            zones=(zone,),
            color=design.board.color,
            material=design.printer.material,
            purpose="test",
        )

    pieces = [
        *(
            piece(
                f"ring-{ring.clearance:.2f}",
                Recipe(model.ring, (ring,), check_bore),
                settings.token,
            )
            for ring in size.rings
        ),
        piece(
            "pole",
            Recipe(model.pole, (size,), _check_pole),
            settings.pole,
        ),
        piece("snap", Recipe(snap.sample, (size.case,)), fine_zone(size.case, design.printer)),
        piece("catch", Recipe(model.catch, ()), settings.plate),
    ]
    if size.board.screw_in:
        socket = Recipe(model.socket, (size.board.socket_plate.joint,), _check_socket)
        pieces += [
            piece("socket", socket, settings.plate),
            piece("foot", pole_recipe(size.joint_sample), settings.pole),
        ]
    return pieces


def _check_pole(name: str, mesh: Mesh, size: CouponDimensions) -> None:
    # People measure this foot to calibrate their printer, so its size is its job.
    checks.check_bounds(name, mesh, (size.foot_length, size.foot_width, size.height))
    check_poles(name, mesh, size.pole, FOOT_HEIGHT, [(0, 0)])
    if size.rod:
        check_cores(name, mesh, size.rod, FOOT_HEIGHT, [(0, 0)])


def _check_socket(name: str, mesh: Mesh, joint: Joint) -> None:
    check_sockets(name, mesh, joint, [(0, 0)])
