"""The two private names that the bot uses in its dependencies. Raise a cap in pyproject.toml only if these pass."""

from io import BytesIO

from openpyxl import Workbook, load_workbook

from bot.discord.invocations import role_ids
from bot.files.workbook import sheet_xml


async def test_discord_py_still_keeps_role_ids_in_member_roles(table):
    role = table.guild.create_role("Keepers")
    keeper = table.person("Kit", roles=[role])
    await table.env.settle()
    member = await table.env.bot.get_guild(table.guild.id).fetch_member(keeper.actor.id)
    assert hasattr(member, "_roles"), "discord.py has moved Member._roles; rewrite role_ids"
    assert role_ids(member) == {role.id, table.guild.id}


def test_openpyxl_still_gives_the_xml_of_a_sheet_through_get_source():
    workbook, file = Workbook(), BytesIO()
    workbook.active.merge_cells("A1:A3")
    workbook.save(file)
    sheet = load_workbook(file, read_only=True).active
    assert hasattr(sheet, "_get_source"), "openpyxl has moved ReadOnlyWorksheet._get_source; rewrite sheet_xml"
    assert b'mergeCell ref="A1:A3"' in sheet_xml(sheet)
