"""Installs packages from conda-forge into a folder, on a machine that has no conda."""

import argparse
import asyncio

import rattler


async def install(folder: str, specs: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("specs", nargs="+", metavar="spec", help="such as cuda-version=13.0")
    arguments = parser.parse_args()
    asyncio.run(install(arguments.folder, arguments.specs))
