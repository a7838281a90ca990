"""Exact nearest points. A fast nominator proposes candidates, and one exact formula ranks them."""
