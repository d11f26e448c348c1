"""Adding, deleting, changing and copying.

Each step that reads and then writes is plain blocking code, run under the collection's write lock.
Only embedding and the audit hook happen outside it.
"""
