"""Submits the forms of a page as a browser would."""

from html.parser import HTMLParser

MANY = ("_selected_action", "members")


class Forms(HTMLParser):
    """What each of a page's forms would send, and its buttons."""

    def __init__(self, page):
        super().__init__()
        self.forms, self.open = [({}, set())], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given, (values, buttons) = dict(attributes), self.forms[-1]
        if tag == "form":
            self.forms.append(({}, set()))
        elif tag == "button":
            buttons.add(given.get("value") or given.get("class"))
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            value = given.get("value", "on" * ("checked" in given))
            name = given.get("name", "")
            values[name] = [*values.get(name, []), value] if name in MANY else value
        elif tag in ("select", "textarea"):
            self.open, values[given["name"]] = (tag, given["name"]), ""
        elif tag == "option" and "selected" in given:
            values[self.open[1]] = given["value"]

    def handle_endtag(self, tag):
        if tag == "textarea":
            self.open = None

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.forms[-1][0][self.open[1]] += data.removeprefix("\n")


def form_in(response, button):
    values = [values for values, buttons in Forms(response.text).forms if button in buttons][-1]
    return {"action": button} | values


class Admin:
    """The admin of the workspace "team", through Django's test client."""

    ROOT = "/w/team/manage/"

    def __init__(self, person):
        self.browser = person.browser

    def get(self, path, **query):
        return self.browser.get(self.ROOT + path, query)

    def rows(self, path, **query):
        return [row.pk for row in self.get(path, **query).context["cl"].result_list]

    def save(self, path, **typed):
        page = self.get(path)
        assert page.status_code == 200
        return self.browser.post(self.ROOT + path, form_in(page, "primary") | typed, follow=True)

    def act(self, path, action, ids, *, page=None, **fields):
        """Ticks the rows of the list, which may have been drawn earlier, and presses Go."""
        shown = form_in(page or self.browser.get(self.ROOT + path), "0")
        chosen = {"action": action, "index": 0, "_selected_action": ids}
        return self.browser.post(self.ROOT + path, shown | chosen | fields, follow=True)

    def go_on(self, page, **typed):
        """Presses the main button of a form or preview that an action has shown."""
        is_last = 'name="confirmed"' in page.text
        values = form_in(page, "1") | {"confirmed": 1} if is_last else form_in(page, "primary")
        return self.browser.post(page.wsgi_request.get_full_path(), values | typed, follow=True)


def said(response):
    return " ".join(map(str, response.context["messages"]))
