"""What runs in the kernel's process and in its parent. It never holds rules, seeds or solutions."""
