from support.new_chapter import chapter

__all__ = ["chapter"]
