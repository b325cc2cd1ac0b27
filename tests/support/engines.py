"""Real Firefox and WebKit, each as three functions: to go to an address, run a script, and enter a frame."""

import contextlib
import glob
import os

from support.processes import free_port, serving

QUIET_FIREFOX = {
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": "false",
    "network.connectivity-service.enabled": "false",
    "network.manage-offline-status": "false",
    "services.settings.server": '"data:,#remote-settings-dummy/v1"',
}


@contextlib.contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    port = free_port()
    prefs = QUIET_FIREFOX | {"marionette.port": port}
    (folder / "user.js").write_text("".join(f'user_pref("{name}", {value});\n' for name, value in prefs.items()))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder]
    with serving(command, port, env=os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}):
        driver = Marionette("127.0.0.1", port=port)
        driver.start_session({"acceptInsecureCerts": True})
        yield driver.navigate, driver.execute_script, driver.switch_to_frame
        driver.delete_session()


@contextlib.contextmanager
def webkit(folder):
    from selenium import webdriver
    from selenium.webdriver.webkitgtk.options import Options

    port, options = free_port(), Options()
    options.binary_location = glob.glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[0]
    options.add_argument("--automation")
    options.accept_insecure_certs = True
    command = ["xvfb-run", "--auto-servernum", "dbus-run-session", "WebKitWebDriver", f"--port={port}"]
    with serving(command, port, env=os.environ | {"HOME": str(folder)}):
        driver = webdriver.Remote(f"http://127.0.0.1:{port}", options=options)
        yield driver.get, driver.execute_script, driver.switch_to.frame
        driver.quit()
