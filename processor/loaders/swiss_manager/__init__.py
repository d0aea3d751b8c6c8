"""Reads Swiss-Manager's own files: .TUNX, .TURX and .TUMX."""
