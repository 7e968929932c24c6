"""The standard library of every Python that a project may be on, whichever one apiproof runs on."""

from __future__ import annotations

import sys

# In some release from 3.6 to 3.15 but not in all, or provided by an interpreter or a type checker.
_SOME_RELEASES = """
__builtins__ __main__ __pypy__ _android_support _apple_support _ast_unparse _bootlocale _bootsubprocess _colorize
_compression _crypt _ctypes_test _dummy_thread _hmac _interpchannels _interpqueues _interpreters _ios_support
_math_integer _msi _opcode_metadata _peg_parser _py_warnings _pydatetime _pylong _pyrepl _remote_debugging _sha2 _sha256
_sha512 _suggestions _sysconfig _testbuffer _testcapi _testinternalcapi _tokenize _types _typeshed _typing _wmi
_xxsubinterpreters _zstd aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt distutils
dummy_threading formatter imghdr imp lib2to3 macpath macurl2path mailcap msilib nis nntplib ossaudiodev parser pipes
profiling sitecustomize smtpd sndhdr spwd sre_compile sre_constants sre_parse sunau symbol telnetlib test tomllib
usercustomize uu xdrlib
"""
_PYTHON_2 = """
BaseHTTPServer CGIHTTPServer ConfigParser Cookie DocXMLRPCServer HTMLParser Queue ScrolledText SimpleHTTPServer
SimpleXMLRPCServer SocketServer StringIO Tix Tkconstants Tkinter UserDict UserList UserString __builtin__ _abcoll
_winreg anydbm cPickle cStringIO commands compiler cookielib copy_reg dbhash dircache dumbdbm dummy_thread exceptions
future_builtins gdbm hotshot htmlentitydefs htmllib httplib markupbase md5 mimetools new popen2 repr rfc822 robotparser
sets sgmllib sha statvfs thread tkColorChooser tkCommonDialog tkFileDialog tkFont tkMessageBox tkSimpleDialog ttk
urllib2 urlparse whichdb xmlrpclib
"""

SOMETIMES = frozenset(_SOME_RELEASES.split())
ALWAYS = sys.stdlib_module_names - SOMETIMES
PYTHON_2 = frozenset(_PYTHON_2.split())


def is_always_standard(module: str) -> bool:
    return module.partition(".")[0] in ALWAYS
