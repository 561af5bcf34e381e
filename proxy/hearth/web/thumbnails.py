from hearth.web.routing import Routes

routes = Routes()
