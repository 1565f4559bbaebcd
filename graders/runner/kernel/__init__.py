"""What runs in a kernel's process and in its parent. Neither ever holds rules or solutions."""
