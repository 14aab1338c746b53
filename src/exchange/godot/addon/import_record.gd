@tool
extends RefCounted
## What each sheet was imported with. Godot itself watches only the sheet's own file.

const FILE: String = "res://.godot/crawlspace_imports.cfg"
## `crawlspace init --godot` lists the hash of each of the add-on's files here.
const ADDON_HASHES: String = "res://addons/crawlspace/.crawlspace-godot.sha256"
const RULES_FILE: String = "crawlspace.toml"

var _file: ConfigFile = ConfigFile.new()


func _init() -> void:
	_file.load(FILE)


func note(sheet: String, program: String) -> void:
	_file.set_value("sheets", sheet.uri_encode(), _stamp(sheet.get_base_dir(), program))
	_file.save(FILE)


## The sheets whose rules, program or add-on have changed since they were imported.
func stale_sheets(program: String) -> PackedStringArray:
	var stale: PackedStringArray = []
	if not _file.has_section("sheets"):
		return stale
	var stamps: Dictionary[String, String] = {}
	for key: String in _file.get_section_keys("sheets"):
		var sheet: String = key.uri_decode()
		var folder: String = sheet.get_base_dir()
		if not stamps.has(folder):
			stamps[folder] = _stamp(folder, program)
		if _file.get_value("sheets", key) != stamps[folder] and FileAccess.file_exists(sheet):
			# Godot may pass the sheet over, and is not asked twice.
			note(sheet, program)
			stale.append(sheet)
	return stale


func _stamp(folder: String, program: String) -> String:
	var parts: PackedStringArray = [program, _hash(ADDON_HASHES)]
	if FileAccess.file_exists(program):
		parts.append(str(FileAccess.get_modified_time(program)))
	var above: String = ProjectSettings.globalize_path(folder)
	parts.append(_hash(above.path_join(RULES_FILE)))
	while above != above.get_base_dir():
		above = above.get_base_dir()
		parts.append(_hash(above.path_join(RULES_FILE)))
	return "\n".join(parts).md5_text()


func _hash(path: String) -> String:
	return FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""
