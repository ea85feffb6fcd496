"""Shape rules of com.microsoft."""
