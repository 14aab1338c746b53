@tool
class_name CrawlspaceRoomLook
extends Resource
## The materials of one type of room. One unit of their textures is one metre.

@export var floors: Material
@export var walls: Material
@export var ceilings: Material
@export var water: Material
## The inside of a crawl.
@export var ducts: Material


func material_for(surface: String) -> Material:
	match surface:
		"floors", "ramps", "stairs":
			return floors
		"walls", "outer-walls":
			return walls
		"ceilings", "roofs":
			return ceilings
		"water":
			return water
		"ducts":
			return ducts
	return null
