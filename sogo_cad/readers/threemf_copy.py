"""The stripped copy of a 3MF file: its one model, with its colours and its negative volumes."""

import io
import zipfile

import numpy as np

from sogo_cad.readers.paint import color_numbers
from sogo_cad.readers.plain_text import lines_of
from sogo_cad.readers.surface import Surface

SCHEMAS = "http://schemas.openxmlformats.org/package/2006"
CONTENT_TYPES = f"""<Types xmlns="{SCHEMAS}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="config" ContentType="application/xml"/>
</Types>"""
RELATIONSHIPS = f"""<Relationships xmlns="{SCHEMAS}/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"""
MODEL = b"""<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
 xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">
<resources>
%b<object id="%d"><components>%b</components></object>
</resources>
<build><item objectid="%d"/></build>
</model>"""
COLORS = b'<m:colorgroup id="%d">%b</m:colorgroup>\n'
MESH = b'<object id="%d"%b><mesh><vertices>%b</vertices><triangles>%b</triangles></mesh></object>\n'


def package_of(model: Surface) -> bytes:
    """A 3MF of one object. Its negative volumes are marked as Bambu Studio marks them."""
    volumes = dict(enumerate([model, *model.cutters], 1))
    whole, meshes = len(volumes) + 1, b""
    for number, volume in volumes.items():
        line, rows, default = '<triangle v1="%d" v2="%d" v3="%d"', volume.faces, b""
        if volume is model and model.paint is not None:
            colors, entries = np.unique(color_numbers(model.paint), return_inverse=True)
            meshes += COLORS % (whole + 1, lines_of('<m:color color="#%06X"/>\n', colors))
            line += f' pid="{whole + 1}" p1="%d" p2="%d" p3="%d"'
            rows, default = np.c_[rows, entries[rows]], b' pid="%d" pindex="0"' % (whole + 1)
        vertices = lines_of('<vertex x="%r" y="%r" z="%r"/>\n', volume.vertices)
        meshes += MESH % (number, default, vertices, lines_of(f"{line}/>\n", rows))
    components = b"".join(b'<component objectid="%d"/>' % number for number in volumes)
    members = {
        "[Content_Types].xml": CONTENT_TYPES.encode(),
        "_rels/.rels": RELATIONSHIPS.encode(),
        "3D/3dmodel.model": MODEL % (meshes, whole, components, whole),
    }
    if model.cutters:
        negative = range(2, whole)
        roles = b"".join(b'<part id="%d" subtype="negative_part"/>' % n for n in negative)
        config = b'<config><object id="%d">%b</object></config>' % (whole, roles)
        members["Metadata/model_settings.config"] = config
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # with no date
            member.create_system = 0
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()
