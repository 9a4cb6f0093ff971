"""What the shop must do. The same file runs at every commit."""

import pytest

every_route = pytest.mark.parametrize("route", ["home", "prices", "help"])


@every_route
def test_not_blank(page, visit, route):
    visit(route)
    text = page.inner_text("main").strip()
    assert text, "the page is blank"


@every_route
def test_no_overflow(page, visit, route):
    visit(route)
    excess = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert excess <= 0, f"the page is {excess} px wider than a phone"


@every_route
def test_no_console_errors(visit, route):
    errors = visit(route)
    assert not errors, errors[0]


def test_cart_markup(page, visit):
    visit("home")
    buttons = page.get_by_role("button", name="Add to cart", disabled=False).count()
    assert buttons == 1, "there is no button to add to the cart"
    assert page.get_by_role("status").inner_text() == "0 in cart"


def test_cart_click(page, visit):
    visit("home")
    button = page.get_by_role("button", name="Add to cart")
    assert button.count(), "there is no button to add to the cart"
    button.click()
    shown = page.get_by_role("status").inner_text()
    assert shown == "1 in cart", f'after a click the page says "{shown}"'
