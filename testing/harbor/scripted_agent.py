"""A Harbor agent with no model. It installs an npm package as Harbor's own agents do, and runs its command."""

from harbor.agents.installed.base import BaseInstalledAgent


class Scripted(BaseInstalledAgent):
    def __init__(self, *args, package: str, **kwargs):
        super().__init__(*args, **kwargs)
        self._package = package

    @staticmethod
    def name():
        return "scripted"

    async def install(self, environment):
        await self.ensure_system_dependencies(environment, ("bash", "nodejs", "npm"))
        await environment.upload_dir(self._package, "/installed-agent/package")
        await self.exec_as_agent(environment, "npm install -g --install-links /installed-agent/package")

    async def run(self, instruction, environment, context):
        await self.exec_as_agent(environment, "scripted-agent")
