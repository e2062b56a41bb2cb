from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import inputs, outputs
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from topics import actions


class Topics(Endpoint):
    @extend_schema(parameters=[inputs.PageQuery], responses=page_of(outputs.Topic))
    def get(self, request: Request) -> Response:
        """Topics, each with the number of active notes that you can see in it."""
        return self.page(actions.topics_with_counts(self.actor), outputs.Topic)

    @extend_schema(request=inputs.NewTopic, responses={200: outputs.Topic, 201: outputs.Topic})
    def post(self, request: Request) -> Response:
        """Open a topic. 200 with the existing one if the name is taken."""
        topic, is_new = actions.add_topic(self.actor, **inputs.NewTopic.read(request.data))
        return Response(outputs.Topic.of(topic), 201 if is_new else 200)


class OneTopic(Endpoint):
    @extend_schema(responses=outputs.Topic)
    def get(self, request: Request, id: int) -> Response:
        """One topic."""
        return Response(outputs.Topic.of(actions.get_topic(self.actor, id)))

    @extend_schema(request=inputs.TopicEdit, responses=outputs.Topic)
    def patch(self, request: Request, id: int) -> Response:
        """Rename or describe a topic. The former name still leads to it. For admins."""
        topic = actions.edit_topic(self.actor, id, **inputs.TopicEdit.read(request.data))
        return Response(outputs.Topic.of(topic))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Delete a topic. Its notes go to the Inbox. For admins."""
        actions.delete_topic(self.actor, id)
        return Response(status=204)


class Merge(Endpoint):
    @extend_schema(request=inputs.TopicMerge, responses=outputs.Topic)
    def post(self, request: Request, id: int) -> Response:
        """Move a topic's notes and names to another topic. For admins."""
        into = inputs.TopicMerge.read(request.data)["into"]
        return Response(outputs.Topic.of(actions.merge_topics(self.actor, id, into_id=into)))
