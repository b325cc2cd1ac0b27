"""Build `_site/`. The arguments are its address, which may be empty, and then its relays."""

import sys

from counterpool.formats.relays import check_relays, split_relays
from counterpool.validation.errors import CounterpoolError
from sitebuild.assemble import build
from sitebuild.tools import ROOT

try:
    named_relays = check_relays(split_relays(" ".join(sys.argv[2:])))
except CounterpoolError as error:
    sys.exit(str(error))

build(ROOT / "_site", "".join(sys.argv[1:2]), named_relays)
print("Built _site/", flush=True)
